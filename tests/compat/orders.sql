CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(20));
CREATE TABLE orders (id INT PRIMARY KEY, customer INT REFERENCES customers, total DECIMAL(9, 2));
INSERT INTO customers SELECT x, 'customer ' || x FROM SYSTEM_RANGE(1, 50);
INSERT INTO orders SELECT x, MOD(x * 7, 50) + 1, MOD(x * 7919, 10007) / 100.0 FROM SYSTEM_RANGE(1, 5000);
BEGIN;
DELETE FROM orders WHERE total > 50;
ROLLBACK;
SELECT name, SUM(total), RANK() OVER (ORDER BY SUM(total) DESC) AS place
    FROM customers c JOIN orders ON customer = c.id GROUP BY name ORDER BY place, name LIMIT 10;
