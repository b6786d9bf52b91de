CREATE TYPE size AS ENUM ('small', 'large');
CREATE TABLE sale (id int, item varchar(20), units int, whole numeric(6), price numeric(8,2), box size,
    day date, ordered timestamp, shipped timestamp);
INSERT INTO sale VALUES
    (1, 'Tea', 7, 7, 19.99, 'small', '2024-01-31', '2024-01-31 10:00', '2024-02-02 11:30'),
    (2, 'tee', 2, 3, 0.10, 'large', '2024-02-15', '2024-02-15 00:00', '2024-02-15 09:00'),
    (3, 'Éclair', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE VIEW sums AS SELECT id, units / 2 AS half, whole / 2 AS exact, units * price AS total,
    price::int AS rounded, round(price / 3, 1) AS third, units % 4 AS rest FROM sale;
CREATE VIEW words AS SELECT id, upper(item) AS loud, item LIKE 't%' AS small, item ILIKE 'é%' AS any_case,
    concat(item, '-', units) AS label, substring(item FROM 2 FOR 2) AS part, item IN ('Tea', 'x') AS listed FROM sale;
CREATE VIEW dates AS SELECT id, day + 1 AS next, day - DATE '2024-01-01' AS since, shipped - ordered AS took,
    day + INTERVAL '1 month' AS due, date_trunc('month', ordered) AS month, extract(year FROM day) AS year,
    to_char(day, 'YYYY-MM') AS label, ordered::date AS ordered_on FROM sale;
CREATE VIEW most AS SELECT item FROM sale ORDER BY units DESC FETCH FIRST 2 ROWS ONLY;
CREATE VIEW totals AS SELECT max(box) AS box, sum(shipped - ordered) AS took, count(*) FILTER (WHERE units > 2) AS many FROM sale;
CREATE VIEW plain AS SELECT count(*), sum(units) FROM sale;
CREATE VIEW matched AS SELECT id FROM sale WHERE item ~ '^T';
CREATE VIEW above AS SELECT count(*) AS n FROM matched;
CREATE MATERIALIZED VIEW stale AS SELECT count(*) AS n FROM sale;
CREATE MATERIALIZED VIEW fresh AS SELECT count(*) AS n FROM sale;
INSERT INTO sale (id, units) VALUES (4, 1);
REFRESH MATERIALIZED VIEW fresh;
-- ask: SELECT * FROM sums ORDER BY id
-- ask: SELECT * FROM words ORDER BY id
-- ask: SELECT * FROM dates ORDER BY id
-- ask: SELECT avg(took), max(took) FROM dates
-- ask: SELECT * FROM most ORDER BY item
-- ask: SELECT * FROM totals
-- ask: SELECT sum, count FROM plain
-- ask: SELECT * FROM fresh
-- all refuse: SELECT count(*) FROM matched
-- all refuse: SELECT n FROM above
