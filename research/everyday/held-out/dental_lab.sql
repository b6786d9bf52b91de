CREATE TABLE dentist (
  dent_no INTEGER,
  dent_nm TEXT,
  clinic TEXT,
  city TEXT,
  tel TEXT,
  on_hold_yn TEXT
);
INSERT INTO dentist VALUES
(1,'Sofia Costa','City Ortho','Derby','512-555-0106','N'),
(2,'Carmen Walsh','Smile Studio','Leeds',NULL,'Y'),
(3,'Alan Pryce','City Ortho','Leeds','303-555-0135','N'),
(4,'Kofi Silva','Oak Clinic','Derby','303-555-0158','N'),
(5,'Lars Hughes','Parkside Dental','Leeds',NULL,'Y'),
(6,'Elif Doyle','Parkside Dental','Leeds',NULL,'N'),
(7,'Kira Young','Parkside Dental','York',NULL,'N'),
(8,'Emil Moreau','City Ortho','Hull','602-555-0170','N'),
(9,'Dmitri Bishop','Smile Studio','Hull','303-555-0160','N'),
(10,'Vera Grant','Oak Clinic','York',NULL,'N'),
(11,'Pavel Olsen','City Ortho','York',NULL,'N'),
(12,'Maya Rossi','Smile Studio','Leeds',NULL,'N');

CREATE TABLE tech (
  tech_no INTEGER,
  tech_nm TEXT,
  dept TEXT,
  hrly_rate INTEGER,
  hire_dt DATE,
  supv_no INTEGER
);
INSERT INTO tech VALUES
(1,'Noor Vance','ceramics',22,'2010-08-25',NULL),
(2,'Jonas Abbott','milling',32,'2018-11-11',1),
(3,'Ines Faria','milling',25,'2019-07-10',NULL),
(4,'Dora Bishop','acrylics',32,'2014-12-01',NULL),
(5,'Emil Olsen','milling',18,'2023-09-15',NULL),
(6,'Tom Becker','acrylics',18,'2023-10-31',NULL),
(7,'Nils Doyle','milling',41,'2016-10-13',3),
(8,'Helga Ueda','ceramics',32,'2016-09-27',3),
(9,'Felix Lindt','ceramics',37,'2014-06-13',NULL),
(10,'Maya Berg','ceramics',39,'2024-11-12',2);

CREATE TABLE product (
  prod_cd INTEGER,
  descr TEXT,
  matl TEXT,
  unit_prc INTEGER,
  unit_cost INTEGER
);
INSERT INTO product VALUES
(1,'Full crown','porcelain',350,178),
(2,'Three-unit bridge','zirconia',275,168),
(3,'Veneer','composite',680,338),
(4,'Inlay','zirconia',570,194),
(5,'Full denture','zirconia',540,344),
(6,'Partial denture','acrylic',260,84),
(7,'Night guard','acrylic',130,72),
(8,'Implant crown','gold',695,374),
(9,'Retainer','composite',420,145),
(10,'Onlay','composite',190,110),
(11,'Temporary crown','composite',265,145);

CREATE TABLE lab_case (
  case_id INTEGER,
  case_ref TEXT,
  dent_no INTEGER,
  tech_no INTEGER,
  prod_cd INTEGER,
  qty INTEGER,
  shade TEXT,
  rcvd_dt DATE,
  ship_dt DATE,
  rush_yn TEXT,
  remake_yn TEXT
);
INSERT INTO lab_case VALUES
(1,'LC-3089',11,7,4,1,NULL,date('now','-69 days'),date('now','-65 days'),'Y','Y'),
(2,'LC-3095',12,10,10,2,NULL,date('now'),NULL,'Y','N'),
(3,'LC-3097',1,5,3,4,'A2',date('now','-33 days'),NULL,'Y','N'),
(4,'LC-3102',11,7,8,4,'C2',date('now','-36 days'),date('now','-32 days'),'Y','Y'),
(5,'LC-3106',6,7,6,1,'C2',date('now','-71 days'),date('now','-65 days'),'N','Y'),
(6,'LC-3108',3,5,4,4,'C2',date('now','-53 days'),date('now','-41 days'),'Y','N'),
(7,'LC-3110',4,8,11,1,'B1',date('now','-29 days'),date('now','-14 days'),'Y','N'),
(8,'LC-3114',7,5,11,5,'A1',date('now','-50 days'),NULL,'Y','Y'),
(9,'LC-3115',4,3,7,1,'B1',date('now','-31 days'),date('now','-28 days'),'N','N'),
(10,'LC-3118',6,7,6,3,'B1',date('now','-14 days'),date('now','-3 days'),'N','N'),
(11,'LC-3122',9,1,9,5,NULL,date('now','-34 days'),date('now','-30 days'),'N','N'),
(12,'LC-3128',10,10,3,2,NULL,date('now','-4 days'),date('now'),'N','N'),
(13,'LC-3129',6,1,2,6,NULL,date('now','-62 days'),date('now','-56 days'),'Y','N'),
(14,'LC-3132',2,6,2,6,'A1',date('now','-46 days'),date('now','-38 days'),'N','N'),
(15,'LC-3134',5,1,6,6,NULL,date('now','-23 days'),date('now','-10 days'),'N','N'),
(16,'LC-3139',12,2,9,5,'A3',date('now','-26 days'),NULL,'N','N'),
(17,'LC-3140',12,5,10,1,NULL,date('now','-7 days'),NULL,'Y','N'),
(18,'LC-3148',8,5,11,6,'A2',date('now','-31 days'),date('now','-26 days'),'Y','N'),
(19,'LC-3150',3,1,6,4,'A1',date('now','-26 days'),date('now','-20 days'),'N','Y'),
(20,'LC-3152',8,8,8,4,NULL,date('now','-75 days'),NULL,'Y','Y'),
(21,'LC-3153',9,5,2,1,NULL,date('now'),NULL,'Y','N'),
(22,'LC-3155',8,8,8,1,'A2',date('now','-5 days'),NULL,'Y','N'),
(23,'LC-3157',10,8,6,6,NULL,date('now','-34 days'),NULL,'Y','Y'),
(24,'LC-3158',12,6,7,6,NULL,date('now','-1 days'),NULL,'Y','N'),
(25,'LC-3160',9,7,3,5,'B1',date('now'),NULL,'N','N');
