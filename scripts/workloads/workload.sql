-- About half a second of mixed work: inserts, indexes, joins, grouping, updates and windows.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT NOT NULL, region INTEGER);
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INTEGER REFERENCES customer, cents INTEGER, day TEXT);
CREATE TABLE audit(sale INTEGER, old_cents INTEGER);
CREATE TRIGGER keep AFTER UPDATE ON sale BEGIN INSERT INTO audit VALUES (old.id, old.cents); END;

BEGIN;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
INSERT INTO customer SELECT i, printf('customer %x', i * 2654435761 % 1000003), i % 17 FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
INSERT INTO sale
SELECT i, i * 7919 % 5000 + 1, i * 104729 % 9973, date('2020-01-01', '+' || (i % 1000) || ' days') FROM n;
COMMIT;
CREATE INDEX sale_by_customer ON sale(customer, day);

SELECT region, count(*), sum(cents) FROM sale JOIN customer ON customer.id = sale.customer
GROUP BY region ORDER BY 3 DESC LIMIT 3;
SELECT substr(day, 1, 7), round(avg(cents), 2) FROM sale GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3;
SELECT count(*) FROM customer WHERE name LIKE '%a_1%'
AND EXISTS (SELECT 1 FROM sale WHERE sale.customer = customer.id AND cents > 9000);
SELECT max(running) FROM (SELECT sum(cents) OVER (PARTITION BY customer ORDER BY day, id) AS running
FROM sale WHERE id % 3 = 0);
UPDATE sale SET cents = cents + 1 WHERE id % 5 = 0;
DELETE FROM sale WHERE cents < 1500;
SELECT count(*), sum(cents), count(DISTINCT day), (SELECT count(*) FROM audit) FROM sale;
PRAGMA integrity_check;
