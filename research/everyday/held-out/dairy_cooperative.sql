CREATE TABLE farm (
  farm_no INTEGER,
  farm_name TEXT,
  county TEXT,
  herd_sz INTEGER,
  hectares INTEGER,
  organic_flag TEXT,
  member_since DATE,
  last_audit_dt DATE
);
INSERT INTO farm VALUES
(1,'Green Acres','Limerick',115,105,'Y','2006-03-30',date('now','-211 days')),
(2,'Hillside Farm','Limerick',370,207,'N','2017-04-29',date('now','-314 days')),
(3,'Brook Meadow','Cork',200,29,'Y','2019-10-02',date('now','-551 days')),
(4,'Oakfield','Cork',150,208,'N','1998-09-28',date('now','-300 days')),
(5,'Long Barrow','Clare',350,50,'N','2014-12-20',date('now','-463 days')),
(6,'Willow Farm','Clare',400,195,'Y','2020-04-05',NULL),
(7,'High Pasture','Clare',185,173,'N','2000-09-27',date('now','-634 days')),
(8,'Glebe Farm','Cork',340,203,'Y','2020-05-07',date('now','-548 days')),
(9,'Stonegate','Cork',240,150,'Y','2005-06-29',date('now','-105 days')),
(10,'Clover Hill','Kerry',90,59,'Y','2021-03-02',date('now','-189 days')),
(11,'Marsh End','Limerick',210,212,'Y','2022-08-15',date('now','-398 days')),
(12,'Fairview Dairy','Kerry',145,121,'Y','2021-06-29',NULL),
(13,'Two Rivers','Kerry',315,145,'N','2001-02-04',date('now','-235 days')),
(14,'Ash Grove','Clare',270,150,'N','2001-11-29',date('now','-511 days'));

CREATE TABLE plant (
  plant_no INTEGER,
  plant_name TEXT,
  cap_ltr_day INTEGER,
  mgr_name TEXT
);
INSERT INTO plant VALUES
(1,'Mallow',270000,'Nils Costa'),
(2,'Listowel',120000,'Pavel Flores'),
(3,'Ennis',360000,'Sofia Hughes'),
(4,'Charleville',300000,'Gwen Patel'),
(5,'Bandon',120000,'Aaron Lindt'),
(6,'Kanturk',250000,'Jonas Abbott'),
(7,'Adare',290000,'Ivan Eriksen'),
(8,'Macroom',190000,'Olga Walsh'),
(9,'Tralee',100000,'Gavin Bishop'),
(10,'Kilrush',210000,'Kofi Zeller');

CREATE TABLE milk_pickup (
  pickup_no INTEGER,
  farm_no INTEGER,
  plant_no INTEGER,
  pickup_dt DATE,
  vol_ltr INTEGER,
  fat_pct REAL,
  protein_pct REAL,
  temp_c REAL,
  rejected_flag TEXT
);
INSERT INTO milk_pickup VALUES
(1,3,9,date('now','-11 days'),6150,4.22,3.22,4.3,'Y'),
(2,3,2,date('now','-24 days'),4150,3.5,3.47,6.6,'N'),
(3,7,9,date('now','-10 days'),1500,4,3.29,2.7,'N'),
(4,10,3,date('now','-3 days'),6100,4,NULL,5.8,'N'),
(5,9,5,date('now','-25 days'),4900,3.64,NULL,6.3,'N'),
(6,6,5,date('now','-36 days'),8900,4.84,NULL,5.1,'N'),
(7,5,6,date('now','-36 days'),6000,4.4,3.13,6.4,'Y'),
(8,4,2,date('now','-13 days'),5250,4.38,3.15,6.3,'N'),
(9,11,3,date('now','-1 days'),7350,4,NULL,2.9,'N'),
(10,6,4,date('now','-33 days'),3900,3.74,3.11,5.0,'Y'),
(11,2,5,date('now','-28 days'),7250,3.9,3.31,6.2,'N'),
(12,13,7,date('now','-32 days'),3200,4.42,NULL,4.6,'N'),
(13,1,9,date('now','-29 days'),7450,4.32,NULL,5,'Y'),
(14,3,8,date('now','-10 days'),7000,4.55,3.1,4.6,'Y'),
(15,11,1,date('now','-29 days'),6450,4,NULL,3.2,'N'),
(16,13,9,date('now','-30 days'),2650,4.33,NULL,2.6,'N'),
(17,4,3,date('now','-5 days'),7700,4.08,3.87,4.3,'Y'),
(18,3,2,date('now','-31 days'),8450,4.0,3.4,4.5,'Y'),
(19,8,7,date('now','-41 days'),3500,4,NULL,2.1,'Y'),
(20,4,2,date('now','-42 days'),6900,4.62,3.25,2.2,'N'),
(21,10,9,date('now'),5850,3.68,3.68,3.2,'N'),
(22,11,2,date('now','-41 days'),3650,4,NULL,2.9,'N'),
(23,9,5,date('now','-43 days'),6350,4.05,NULL,6.7,'N'),
(24,7,10,date('now','-1 days'),8300,3.29,NULL,3.6,'N'),
(25,2,10,date('now'),2850,4.24,NULL,6.9,'Y');

CREATE TABLE product (
  prod_no INTEGER,
  prod_name TEXT,
  category TEXT,
  plant_no INTEGER,
  unit_price REAL,
  shelf_life_days INTEGER
);
INSERT INTO product VALUES
(1,'Salted Butter','butter',4,5.99,173),
(2,'Unsalted Butter','butter',9,1.07,40),
(3,'Mild Cheddar','cheese',1,7.16,22),
(4,'Mature Cheddar','cheese',10,5,177),
(5,'Farmhouse Brie','cheese',10,2.63,47),
(6,'Greek Yogurt','yogurt',5,5,150),
(7,'Berry Yogurt','yogurt',1,6.49,24),
(8,'Whole Milk','milk',7,5.16,27),
(9,'Skimmed Milk','milk',5,3.1,174),
(10,'Double Cream','cream',4,1.0,137),
(11,'Sour Cream','cream',4,5.23,179),
(12,'Smoked Gouda','cheese',3,3.78,151);

CREATE TABLE payout (
  payout_no INTEGER,
  farm_no INTEGER,
  pay_dt DATE,
  gross_amt INTEGER,
  deduct_amt INTEGER,
  bonus_amt INTEGER
);
INSERT INTO payout VALUES
(1,11,'2024-04-28',28600,1800,800),
(2,2,'2023-10-28',7700,1200,350),
(3,9,'2023-06-29',20300,1300,1450),
(4,4,'2023-06-04',30600,1200,1000),
(5,4,'2023-04-01',28500,200,200),
(6,11,'2024-04-30',35300,1650,NULL),
(7,6,'2024-04-05',28200,2250,1150),
(8,5,'2023-11-26',35000,2250,NULL),
(9,14,'2024-12-23',17200,1300,450),
(10,6,'2023-02-18',33000,400,500),
(11,9,'2023-02-12',22100,250,1450),
(12,12,'2023-03-06',26500,700,300),
(13,14,'2023-10-29',34500,2200,NULL),
(14,3,'2023-12-09',35000,1900,550),
(15,4,'2024-06-02',20800,350,550),
(16,14,'2024-03-08',37100,2100,NULL),
(17,12,'2024-05-13',34500,700,1050),
(18,3,'2023-11-15',20900,400,NULL),
(19,9,'2023-01-18',8000,900,400),
(20,3,'2024-04-28',7800,800,1350),
(21,2,'2024-06-07',7400,550,1250),
(22,1,'2023-05-31',26000,1400,1250);
