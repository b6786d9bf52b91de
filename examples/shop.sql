-- A small shop. Every person and product in it is made up.

CREATE TABLE customers (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL,
    city        TEXT NOT NULL,
    country     TEXT NOT NULL,
    signup_date DATE NOT NULL
);

CREATE TABLE products (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    category TEXT NOT NULL,
    price    REAL NOT NULL,
    stock    INTEGER NOT NULL
);

-- An order's amount is the sum of its items.
CREATE TABLE orders (
    id          INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    order_date  DATE NOT NULL,
    status      TEXT NOT NULL,
    amount      REAL NOT NULL
);

CREATE TABLE order_items (
    order_id   INTEGER NOT NULL REFERENCES orders (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity   INTEGER NOT NULL,
    PRIMARY KEY (order_id, product_id)
);

INSERT INTO customers VALUES
    (1, 'Alba Quillfeather', 'Lisbon', 'Portugal', '2023-01-14'),
    (2, 'Bruno Marchpane', 'New York', 'USA', '2023-03-02'),
    (3, 'Cora Thistledown', 'London', 'UK', '2023-04-21'),
    (4, 'Dev Lanternby', 'Toronto', 'Canada', '2023-06-09'),
    (5, 'Elke Wunderbaum', 'Berlin', 'Germany', '2023-08-30'),
    (6, 'Farid Copperkettle', 'London', 'UK', '2023-11-17'),
    (7, 'Greta Puddlewick', 'Berlin', 'Germany', '2024-01-08'),
    (8, 'Hugo O''Bramble', 'St. John''s', 'Canada', '2024-02-26'),
    (9, 'Iga Mossgrove', 'Łódź', 'Poland', '2024-05-13'),
    (10, 'Jun Starling-Moss', 'New York', 'USA', '2024-09-04');

INSERT INTO products VALUES
    (1, 'Espresso Machine', 'Kitchen', 249.00, 8),
    (2, 'Coffee Grinder', 'Kitchen', 79.50, 21),
    (3, 'Teapot', 'Kitchen', 32.00, 0),
    (4, 'Desk Lamp', 'Office', 45.00, 34),
    (5, 'Notebook', 'Office', 6.50, 180),
    (6, 'Fountain Pen', 'Office', 28.00, 47),
    (7, 'Backpack', 'Outdoors', 89.00, 15),
    (8, 'Water Bottle', 'Outdoors', 18.00, 96),
    (9, 'Hammock', 'Outdoors', 64.00, 5);

INSERT INTO orders VALUES
    (1, 1, '2024-01-19', 'delivered', 328.50),
    (2, 2, '2024-02-03', 'delivered', 54.00),
    (3, 3, '2024-02-27', 'delivered', 125.00),
    (4, 5, '2024-03-15', 'delivered', 498.00),
    (5, 4, '2024-04-08', 'cancelled', 45.00),
    (6, 7, '2024-05-22', 'delivered', 45.00),
    (7, 1, '2024-06-11', 'delivered', 18.00),
    (8, 8, '2024-07-30', 'delivered', 178.00),
    (9, 3, '2024-09-12', 'delivered', 281.00),
    (10, 6, '2024-10-05', 'delivered', 118.00),
    (11, 9, '2024-11-23', 'delivered', 79.50),
    (12, 5, '2024-12-14', 'delivered', 123.00),
    (13, 2, '2025-01-09', 'shipped', 89.00),
    (14, 3, '2025-02-01', 'shipped', 45.00),
    (15, 4, '2025-02-18', 'pending', 60.50);

INSERT INTO order_items VALUES
    (1, 1, 1), (1, 2, 1),
    (2, 5, 4), (2, 6, 1),
    (3, 7, 1), (3, 8, 2),
    (4, 1, 2),
    (5, 4, 1),
    (6, 3, 1), (6, 5, 2),
    (7, 8, 1),
    (8, 7, 2),
    (9, 1, 1), (9, 3, 1),
    (10, 4, 2), (10, 6, 1),
    (11, 2, 1),
    (12, 6, 3), (12, 5, 6),
    (13, 7, 1),
    (14, 4, 1),
    (15, 8, 3), (15, 5, 1);
