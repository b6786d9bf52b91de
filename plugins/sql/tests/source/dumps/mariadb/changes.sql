CREATE TABLE author (id int AUTO_INCREMENT PRIMARY KEY, email varchar(40), visits int NOT NULL DEFAULT 0,
    UNIQUE KEY by_email (email)) AUTO_INCREMENT=5;
CREATE TABLE post (id int AUTO_INCREMENT PRIMARY KEY, author_id int, title varchar(20),
    CONSTRAINT written FOREIGN KEY (author_id) REFERENCES author (id) ON DELETE CASCADE);
INSERT IGNORE INTO author (email) VALUES ('a@x'), ('A@X'), ('b@x');
SET @first = LAST_INSERT_ID();
INSERT INTO author (email, visits) VALUES ('B@x', 3) ON DUPLICATE KEY UPDATE visits = visits + VALUES(visits);
INSERT INTO author (email) VALUES ('c@x');
INSERT INTO post (author_id, title) VALUES (LAST_INSERT_ID(), 'Of c'), (@first, 'Of a'), (6, 'Of b');
REPLACE INTO author (email, visits) VALUES ('a@x', 9);
INSERT INTO post (author_id, title) SELECT id, email FROM author WHERE visits > 0 ORDER BY id;
INSERT INTO post (title) VALUE ('Last');
UPDATE post p JOIN author a ON a.id = p.author_id SET p.title = UPPER(a.email) WHERE a.visits = 3;
DELETE p FROM author a JOIN post p ON a.id = p.author_id WHERE a.email = 'c@x';
DELETE FROM post WHERE title = 'b@x' ORDER BY id DESC LIMIT 1;
SET FOREIGN_KEY_CHECKS = 0;
DELETE FROM author WHERE id = 6;
SET FOREIGN_KEY_CHECKS = 1;
ALTER TABLE author DROP INDEX by_email, ADD kind enum('new', 'old') NOT NULL, ADD points int NOT NULL;
INSERT INTO author (email, points) VALUES ('c@x', 1);
-- ask: SELECT * FROM author ORDER BY id
-- ask: SELECT * FROM post ORDER BY id

CREATE TABLE step (n int, half decimal(4,1) AS (n / 2) STORED);
SET autocommit = 0;
INSERT INTO step (n) VALUES (1);
CREATE TABLE plain (n int) ENGINE=MyISAM;
INSERT INTO step (n) VALUES (2);
INSERT INTO plain VALUES (2);
ROLLBACK;
INSERT INTO step (n) VALUES (3);
COMMIT;
SET autocommit = 1;
-- ask: SELECT * FROM step ORDER BY n
-- script refuses: SELECT * FROM plain

CREATE TABLE stock (item varchar(9), units int);
CREATE TABLE sale (item varchar(9), units int, total int);
INSERT INTO stock VALUES ('tea', 10);
DELIMITER //
CREATE TRIGGER sold BEFORE INSERT ON sale FOR EACH ROW BEGIN
    SET NEW.total = NEW.units * 3;
    UPDATE stock SET units = units - NEW.units WHERE item = NEW.item;
END//
DELIMITER ;
INSERT INTO sale (item, units) VALUES ('tea', 2);
-- ask: SELECT sale.units FROM sale JOIN stock ON stock.item = sale.item
-- script refuses: SELECT total FROM sale
-- script refuses: SELECT units FROM stock
