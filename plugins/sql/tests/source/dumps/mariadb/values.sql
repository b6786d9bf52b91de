CREATE TABLE visit (
    id int AUTO_INCREMENT PRIMARY KEY, day date, seen datetime, sent timestamp NULL, took time, built year,
    size enum('small', 'medium', 'large'), fee decimal(8,2), units int, flags bit(10), photo blob, note text
) ENGINE=InnoDB;
INSERT INTO visit VALUES
    (NULL, '2023/1/4', '2021/1/1', '2024-01-01 00:30', '9:05', 24, 'LARGE', 1.005, '12', b'1010000000', 0xff00275c0a80, 'é\%\f'),
    (0, '99-1-8', '2023.12.31 4:5:6', NULL, '1 02:00:00', '1999', 2, '3', 2.5, 1, 'plain', "a ""b"""),
    (7, 20240229, 20240229235959, NULL, 1130, NULL, 'small', NULL, true, NULL, NULL, 1.50),
    (NULL, '0000-00-00', STR_TO_DATE('31/01/2020 7:15 PM', '%d/%m/%Y %l:%i %p'), NULL, '100:00:00', NULL, NULL,
        NULL, NULL, NULL, NULL, CONCAT('a', NULL));
SET time_zone = '+02:00';
INSERT INTO visit SET sent = '2024-01-01 00:30', day = DATE_ADD('2024-01-31', INTERVAL 1 MONTH), size = 'medium';
UPDATE visit SET size = 3, seen = '2022/2/2' WHERE day = '2024/2/29' AND id > 7;
-- ask: SELECT id, day, seen, sent, took, built, size, fee, units, flags + 0, note FROM visit ORDER BY id
-- ask: SELECT hex(photo) FROM visit WHERE id < 3 ORDER BY id
-- ask: SELECT id FROM visit ORDER BY size DESC, id
-- ask: SELECT min(size), max(size) FROM visit
-- ask: SELECT id FROM visit WHERE size > 'medium' OR size = 'LARGE' ORDER BY id
-- ask: SELECT id FROM visit WHERE seen = '2021-01-01' OR seen BETWEEN '2023-01-01' AND '2024-01-01' ORDER BY id
-- ask: SELECT max(took) FROM visit
