CREATE TYPE level AS ENUM ('low', 'high');
ALTER TYPE level ADD VALUE 'medium' BEFORE 'high';
CREATE DOMAIN score AS numeric(5,1) DEFAULT 2.25;
CREATE TABLE visit (
    id serial PRIMARY KEY, desk text, day date, seen timestamp(0), sent timestamptz, opens time,
    took interval, urgency level, paid boolean, fee numeric(8,2), points score, grade char(4), token uuid,
    photo bytea, note text
);
INSERT INTO visit (desk, day, seen, sent, opens, took, urgency, paid, fee, grade, token, photo, note) VALUES
    ('a', '2023/1/4', '2023-1-4', '2023-12-31 23:30-05', '9:05', '90 minutes', 'high', 'yes', 1.005, 'b  ',
        'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '\x00ff', 1.50),
    ('a', 'January 8, 1999', '1/8/1999 4:05 PM', '2024-01-01T02:00:00Z', '04:05 PM', '2 days', 'low', 'off',
        '12', 'b', NULL, NULL, E'caf\303\251'),
    ('b', '08-Jan-99', '19990108 040506', '2024-01-01 01:00 Europe/Paris', '23:59:59', 'PT10H', 'medium', true,
        -2.675, NULL, NULL, NULL, $$it's$$),
    ('c', '20240229', '2023-12-31 23:59:59.7', '2024-06-01 12:00+05:30', NULL, '1 year 1.5 months -3 days',
        'medium', 't', 7, NULL, NULL, NULL, N'x' || chr(38));
SET TIME ZONE 'America/New_York';
SET datestyle = 'ISO, DMY';
INSERT INTO visit (desk, day, seen, sent, took, urgency) VALUES
    ('c', '03/04/2024', DATE '2024-01-31' + INTERVAL '1 month', '2024-07-01 20:30', '1 02:03:04.5', 'low'),
    ('d', to_date('5 Mar 2020', 'DD Mon YYYY'), '2020-03-05 10:00+09', 'infinity', '-1:30', NULL);
UPDATE visit SET day = '2021/2/3', took = took * 2, urgency = 'high' WHERE seen = '2020-03-05 10:00';
UPDATE visit SET fee = fee / 3 WHERE paid = 't' AND desk = 'c';
CREATE TABLE list (words text[], numbers int[]);
INSERT INTO list VALUES (ARRAY['a', 'b c', '', NULL, 'd"\'], ARRAY[1, -2]), ('{x}', ARRAY[]::int[]);
-- ask: SELECT * FROM list
-- ask: SELECT * FROM visit ORDER BY id
-- ask: SELECT id FROM visit ORDER BY urgency DESC, id
-- ask: SELECT min(urgency), max(urgency), count(*) FROM visit WHERE urgency > 'low'
-- ask: SELECT desk FROM visit GROUP BY desk HAVING max(urgency) >= 'high' ORDER BY desk
-- ask: SELECT v.desk, min(v.urgency) AS lowest FROM visit AS v GROUP BY v.desk ORDER BY lowest, desk
-- ask: SELECT id FROM visit ORDER BY took DESC
-- ask: SELECT sum(took), avg(took), max(took), min(took), sum(fee) FROM visit
-- ask: SELECT desk FROM visit GROUP BY desk ORDER BY sum(took)
-- ask: SELECT id FROM visit WHERE took > '3 hours' ORDER BY id
-- ask: SELECT id FROM visit WHERE seen = '2023-01-04' OR seen > '2024-02-29'
-- ask: SELECT id FROM visit ORDER BY sent
-- ask: SELECT count(*) FROM visit WHERE sent >= '2024-01-01' AND sent < '2024-01-02'
-- ask: SELECT count(DISTINCT grade) FROM visit
-- all refuse: SELECT took * 2 FROM visit
