# This file makes the folder a project of its own.
