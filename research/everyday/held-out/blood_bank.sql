CREATE TABLE DONOR (
  DONOR_ID INTEGER PRIMARY KEY,
  FNAME TEXT,
  LNAME TEXT,
  SEX TEXT,
  BLOOD_GRP TEXT,
  DOB DATE,
  WEIGHT_KG INTEGER,
  PHONE TEXT,
  ELIGIBLE_FLG TEXT
);
INSERT INTO DONOR VALUES
(1,'Victor','Moreau','M','O-','1960-01-19',105,NULL,'N'),
(2,'Pavel','Ueda','M','O-','1970-02-09',87,'303-555-0123','Y'),
(3,'Hana','Sato','F','O-','1976-08-12',72,'512-555-0106','Y'),
(4,'Alice','Abbott','F','A+','1982-06-29',63,'512-555-0101','Y'),
(5,'Olga','Hughes','F','O-','2004-02-19',103,NULL,'Y'),
(6,'Hana','Costa','F','A+','1969-12-22',60,'720-555-0119','Y'),
(7,'Helga','Silva','F','A+','1988-03-21',91,'720-555-0157','N'),
(8,'Iris','Patel','F','B+','1962-01-25',95,'720-555-0112','Y'),
(9,'Carmen','Sato','F','A+','1976-12-29',85,'303-555-0151','N'),
(10,'Sofia','Vance','F','A-','1992-01-01',110,'512-555-0117','N'),
(11,'Theo','Archer','M','A+','1958-05-17',60,'512-555-0181','N'),
(12,'Paula','Turner','F','A+','2002-03-28',70,'602-555-0134','N'),
(13,'Kira','Lindt','F','O+','1996-07-30',100,NULL,'N'),
(14,'Bilal','Rossi','M','B+','1962-03-08',69,NULL,'N'),
(15,'Elif','Eriksen','F','A+','1966-05-30',89,'512-555-0121','N'),
(16,'Ivan','Young','M','A+','1966-03-03',65,'512-555-0192','Y'),
(17,'Maya','Zeller','F','O-','1980-08-09',84,'602-555-0139','N'),
(18,'Cesar','Ibarra','M','B+','1977-06-17',105,'303-555-0134','N'),
(19,'Fiona','Keane','F','AB+','1963-01-09',75,'303-555-0135','N'),
(20,'Aaron','Flores','M','O+','1960-09-15',60,'512-555-0107','N');

CREATE TABLE CENTER (
  CENTER_ID INTEGER PRIMARY KEY,
  CENTER_NAME TEXT,
  CITY TEXT,
  BEDS INTEGER
);
INSERT INTO CENTER VALUES
(1,'Northgate','Canton',9),
(2,'Town Hall','Canton',5),
(3,'Campus Van','Akron',11),
(4,'Eastfield','Akron',8),
(5,'Lakeside','Dayton',7),
(6,'Civic Plaza','Canton',7),
(7,'Westbrook','Akron',14),
(8,'Mall Van','Dayton',5),
(9,'Southpark','Canton',9),
(10,'Hillcrest','Canton',16);

CREATE TABLE DONATION (
  DONATION_ID INTEGER PRIMARY KEY,
  BAG_NO TEXT,
  DONOR_ID INTEGER REFERENCES DONOR(DONOR_ID),
  CENTER_ID INTEGER REFERENCES CENTER(CENTER_ID),
  COMPONENT TEXT,
  VOL_ML INTEGER,
  HGB REAL,
  DRAWN_DT DATE,
  EXP_DT DATE
);
INSERT INTO DONATION VALUES
(1,'BG5286',6,7,'plasma',290,13.4,date('now','-33 days'),date('now','+8 days')),
(2,'BG5288',18,5,'platelets',280,13,date('now','-58 days'),date('now','-19 days')),
(3,'BG5289',4,7,'whole blood',530,13,date('now','-51 days'),date('now','-10 days')),
(4,'BG5292',9,10,'whole blood',540,12.6,date('now','-17 days'),date('now','+22 days')),
(5,'BG5293',7,10,'platelets',520,11.7,date('now','-49 days'),date('now','-8 days')),
(6,'BG5295',4,10,'platelets',260,14.5,date('now','-15 days'),date('now','+23 days')),
(7,'BG5297',7,6,'platelets',340,12.8,date('now','-35 days'),date('now')),
(8,'BG5300',20,8,'plasma',290,13.7,date('now','-16 days'),date('now','+24 days')),
(9,'BG5302',3,9,'whole blood',450,NULL,date('now','-42 days'),date('now','-6 days')),
(10,'BG5306',7,6,'whole blood',360,15.9,date('now','-32 days'),date('now','+8 days')),
(11,'BG5308',10,1,'whole blood',500,16.6,date('now','-60 days'),date('now','-24 days')),
(12,'BG5309',3,3,'platelets',530,16.6,date('now','-55 days'),date('now','-13 days')),
(13,'BG5310',9,10,'platelets',280,12.9,date('now','-8 days'),date('now','+32 days')),
(14,'BG5313',15,3,'platelets',340,NULL,date('now','-46 days'),date('now','-4 days')),
(15,'BG5318',8,7,'plasma',450,16.2,date('now','-57 days'),date('now','-20 days')),
(16,'BG5323',20,2,'whole blood',480,13.1,date('now','-33 days'),date('now','+2 days')),
(17,'BG5326',2,10,'plasma',450,14.6,date('now','-44 days'),date('now','-3 days')),
(18,'BG5328',2,7,'plasma',310,12.4,date('now','-39 days'),date('now')),
(19,'BG5331',15,5,'whole blood',360,14.6,date('now','-7 days'),date('now','+29 days')),
(20,'BG5333',13,9,'plasma',500,NULL,date('now','-7 days'),date('now','+34 days')),
(21,'BG5337',13,10,'whole blood',450,NULL,date('now'),date('now','+38 days')),
(22,'BG5343',7,1,'plasma',540,13.6,date('now','-30 days'),date('now','+7 days')),
(23,'BG5346',10,1,'whole blood',340,13,date('now','-43 days'),date('now','-2 days')),
(24,'BG5351',4,2,'plasma',430,NULL,date('now','-1 days'),date('now','+40 days')),
(25,'BG5359',13,10,'whole blood',350,NULL,date('now'),date('now','+40 days'));

CREATE TABLE HOSPITAL (
  HOSP_ID INTEGER PRIMARY KEY,
  HOSP_NAME TEXT,
  CITY TEXT,
  DIST_KM INTEGER
);
INSERT INTO HOSPITAL VALUES
(1,'St. Anne','Akron',99),
(2,'Mercy General','Dayton',55),
(3,'St. Luke','Marion',40),
(4,'County Memorial','Akron',26),
(5,'Riverside Childrens','Akron',6),
(6,'Grant Medical','Akron',63),
(7,'St. Jude East','Marion',87),
(8,'Veterans General','Toledo',64),
(9,'Fairview','Dayton',12),
(10,'Summit Trauma','Toledo',60);

CREATE TABLE REQUEST (
  REQ_ID INTEGER PRIMARY KEY,
  HOSP_ID INTEGER REFERENCES HOSPITAL(HOSP_ID),
  BLOOD_GRP TEXT,
  UNITS_REQ INTEGER,
  UNITS_SENT INTEGER,
  PRIORITY TEXT,
  REQ_DT DATE
);
INSERT INTO REQUEST VALUES
(1,1,'A+',19,15,'routine','2023-03-22'),
(2,5,'AB+',18,15,'routine','2023-07-03'),
(3,3,'B+',22,15,'urgent','2024-01-19'),
(4,2,'O-',26,15,'emergency','2024-08-18'),
(5,9,'B+',8,4,'routine','2024-02-26'),
(6,8,'B+',28,12,'routine','2023-03-11'),
(7,10,'O+',5,2,'urgent','2023-06-11'),
(8,5,'O+',27,25,'routine','2024-06-26'),
(9,10,'A+',20,12,'routine','2023-05-28'),
(10,4,'A-',7,6,'emergency','2024-09-24'),
(11,4,'A-',13,12,'emergency','2023-09-27'),
(12,10,'A+',12,10,'urgent','2024-01-20'),
(13,3,'A-',25,23,'routine','2024-10-09'),
(14,3,'AB+',19,8,'urgent','2024-04-03'),
(15,2,'O-',20,20,'urgent','2024-09-11'),
(16,3,'B+',25,22,'emergency','2023-12-08'),
(17,8,'B+',22,14,'emergency','2024-12-05'),
(18,8,'O+',21,15,'urgent','2024-04-18'),
(19,10,'O-',24,11,'urgent','2023-04-06'),
(20,8,'A-',24,11,'urgent','2023-01-14'),
(21,10,'AB+',9,7,'urgent','2023-03-02'),
(22,5,'A+',30,13,'urgent','2023-08-30');
