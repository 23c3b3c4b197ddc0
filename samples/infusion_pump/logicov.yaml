# This file makes its folder the project root.
