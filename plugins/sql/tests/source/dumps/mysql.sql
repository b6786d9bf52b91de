/*M!999999\- enable the sandbox mode */
-- MySQL dump 10.13
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 */;
USE `shop`;
/*!50001 CREATE VIEW `big` AS SELECT
 1 AS `name`*/;
DROP TABLE IF EXISTS `customers`;
CREATE TABLE `customers` (
  `id` int unsigned NOT NULL AUTO_INCREMENT,
  `name` varchar(40) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL COMMENT 'As on the card',
  `size` enum('small','it''s big') DEFAULT 'small',
  `vip` bit(1) DEFAULT b'0',
  `tier` char(4),
  `seen` timestamp NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_name` (`name`(10)),
  CONSTRAINT `tiers` CHECK ((`tier` in (_utf8mb4'gold',_utf8mb4'tin')))
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COMMENT='People who buy';
LOCK TABLES `customers` WRITE;
/*!40000 ALTER TABLE `customers` DISABLE KEYS */;
INSERT INTO `customers` VALUES (1,'Ann O\'Hara\\;','it\'s big',_binary '\0','gold',NULL),(2,'Bo \"B\"','small',b'1',NULL,NULL);
UNLOCK TABLES;
# Orders don't go stale.
CREATE TABLE `orders` (
  `id` int NOT NULL,
  `buyer` int unsigned,
  `price` decimal(8,2),
  KEY `buyer` (`buyer`),
  CONSTRAINT `orders_ibfk_1` FOREIGN KEY (`buyer`) REFERENCES `customers` (`id`) ON DELETE SET NULL
) ENGINE=InnoDB /*!50100 PARTITION BY HASH (`id`) PARTITIONS 2 */;
INSERT INTO `orders` VALUES (1,1,10.00),(2,1,5.00);
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `log` AFTER INSERT ON `orders` FOR EACH ROW BEGIN
INSERT INTO `orders` VALUES (9,9,9);
END */;;
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE `tidy`() BEGIN
CREATE TABLE ghost (x int);
END$$
DELIMITER ;
/*!50001 DROP VIEW IF EXISTS `big`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `big` AS select `shop`.`customers`.`name` AS `name` from `shop`.`customers` where (`shop`.`customers`.`size` <> 'small') */;
