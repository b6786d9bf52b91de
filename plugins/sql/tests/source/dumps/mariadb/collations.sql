CREATE TABLE word (
    id int PRIMARY KEY, usual varchar(20), exact varchar(20) COLLATE utf8mb4_bin,
    wide varchar(20) COLLATE utf8mb4_unicode_ci, old varchar(20) CHARACTER SET latin1,
    turkish varchar(20) COLLATE utf8mb4_turkish_ci
) DEFAULT CHARSET=utf8mb4;
INSERT INTO word (id, usual) VALUES (1, 'Paris'), (2, 'paris '), (3, 'PÂRIS'), (4, 'apple'), (5, 'Zoë'), (6, 'zoe'),
    (7, 'Straße'), (8, 'strasse'), (9, '_x'), (10, 'Ärger'), (11, 'arger'), (12, '9'), (13, 'Éclair');
UPDATE word SET exact = usual, wide = usual, old = usual, turkish = usual;
CREATE TABLE town (id int AUTO_INCREMENT PRIMARY KEY, general varchar(9), old varchar(9) COLLATE utf8mb4_unicode_ci,
    new varchar(9) COLLATE utf8mb4_unicode_520_ci);
INSERT INTO town (general) VALUES ('Łódź'), ('Lodz'), ('Lyon'), ('Øre'), ('ore'), ('Oz'), ('Ærø'), ('aero'), ('Đak'), ('dak'),
    ('ЁЖ'), ('еж'), ('йод'), ('иод'), ('Άρης'), ('αρησ');
UPDATE town SET old = general, new = general;
CREATE TABLE code (name varchar(9)) COLLATE=utf8mb4_bin;
CREATE TABLE converted (name varchar(9)) COLLATE=utf8mb4_bin;
INSERT INTO code VALUES ('ab'), ('AB'), ('Zoe');
INSERT INTO converted SELECT * FROM code;
ALTER TABLE converted CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
CREATE VIEW summary AS SELECT id, CONCAT(usual, '!') AS loud, id / 2 AS half, CAST(id DIV 2 AS char) AS whole, LENGTH(usual) AS bytes,
    IF(usual LIKE 'par%', 1, 0) AS french, DATEDIFF('2024-03-01', '2024-02-01') AS days, YEAR('2024-03-01') = '2024' AS same,
    DATE_FORMAT('2024-03-01' + INTERVAL id DAY, '%Y-%m-%e') AS day FROM word;
CREATE VIEW listed AS SELECT GROUP_CONCAT(name ORDER BY name SEPARATOR '; ') AS names FROM code;
CREATE VIEW sounds AS SELECT SOUNDEX(usual) AS sound FROM word;
-- ask: SELECT count(DISTINCT usual), count(DISTINCT exact), count(DISTINCT wide), count(DISTINCT old) FROM word
-- ask: SELECT id FROM word ORDER BY usual, id
-- ask: SELECT id FROM word ORDER BY exact, id
-- ask: SELECT id FROM word ORDER BY wide, id
-- ask: SELECT id FROM word ORDER BY old, id
-- ask: SELECT min(id), count(*) FROM word GROUP BY usual ORDER BY 1
-- ask: SELECT id FROM word WHERE usual IN ('paris', 'ZOE') ORDER BY id
-- ask: SELECT w.id FROM word AS w WHERE w.usual LIKE '%ecl%' OR usual LIKE 'zoë' ORDER BY id
-- ask: SELECT count(*) FROM word JOIN converted ON name = usual
-- ask: SELECT (SELECT count(DISTINCT name) FROM code), (SELECT count(DISTINCT name) FROM converted)
-- ask: SELECT * FROM summary ORDER BY id
-- ask: SELECT count(DISTINCT loud) FROM summary
-- ask: SELECT * FROM listed
-- ask: SELECT id FROM town ORDER BY general, id
-- ask: SELECT id FROM town ORDER BY old, id
-- ask: SELECT id FROM town ORDER BY new, id
-- ask: SELECT id, turkish FROM word ORDER BY id
-- all refuse: SELECT id FROM word ORDER BY turkish
-- all refuse: SELECT count(DISTINCT turkish) FROM word
-- all refuse: SELECT * FROM sounds
