-- A laundry service. Abbreviated upper-case names; no declared keys; flags are Y/N.

CREATE TABLE CUST (
  CUST_NO INTEGER PRIMARY KEY,
  CUST_NM TEXT NOT NULL,
  ADDR TEXT,
  ZIP TEXT,
  TEL_NO TEXT,
  BAL_DUE REAL
);
INSERT INTO CUST VALUES
  (201, 'Rita Gomez', '12 Main St', '11217', '917-555-0123', 175.35),
  (202, 'Hotel Astor', '400 Harbor Blvd', '11201', NULL, 15.03),
  (203, 'Dan Foley', '7 Oak Ave', '11231', '718-555-0150', 0),
  (204, 'Mei Wong', '88 Main St Apt 4', '11231', '917-555-0152', 100.0),
  (205, 'Sunrise Daycare', '15 School Ln', '11217', '718-555-0115', 0),
  (206, 'Carl Hughes', '230 Pine St', '11231', '347-555-0105', 0),
  (207, 'Bayview Hotel', '1 Bay Rd', '11201', '347-555-0191', 166.62),
  (208, 'Nell Porter', '61 Maine Ave', '11205', '917-555-0154', 172.21),
  (209, 'Iron Gym', '902 Main St', '11205', '917-555-0177', 0),
  (210, 'Abe Stern', '34 Cedar Ct', '11215', '347-555-0146', 123.53),
  (211, 'Lia Santos', '5 Oak Ave', '11205', '917-555-0184', 0),
  (212, 'Tony Greco', '77 River Rd', '11217', '917-555-0177', 176.16),
  (213, 'Cafe Lumen', '19 Market Sq', '11205', NULL, 0),
  (214, 'Joy Adeyemi', '146 Pine St', '11217', NULL, 0),
  (215, 'Ray Kessler', '8 Hill Dr', '11201', '718-555-0137', 184.95),
  (216, 'Park Hotel Suites', '50 Park Pl', '11215', '718-555-0148', 56.34);

CREATE TABLE EMP (
  EMP_NO INTEGER PRIMARY KEY,
  EMP_NM TEXT NOT NULL,
  JOB TEXT,
  HRLY_RT REAL,
  HIRE_DT DATE,
  MGR_NO INTEGER
);
INSERT INTO EMP VALUES
  (1, 'Gloria Diaz', 'manager', 22.17, '2015-07-16', NULL),
  (2, 'Sam Pruitt', 'manager', 20.03, '2016-11-26', 1),
  (3, 'Wen Zhao', 'presser', 19.72, '2020-01-01', 1),
  (4, 'Luis Vega', 'driver', 22.16, '2021-01-01', 2),
  (5, 'Tina Brooks', 'washer', 21.48, '2015-06-04', 1),
  (6, 'Andre Cole', 'driver', 26.98, '2017-03-16', 2),
  (7, 'Bea Kowalski', 'presser', 25.35, '2015-10-16', 1),
  (8, 'Moe Hassan', 'driver', 17.17, '2020-12-31', 2),
  (9, 'Kay Little', 'counter', 20.52, '2015-04-20', 1),
  (10, 'Nico Ferri', 'driver', 26.06, '2015-09-17', 2),
  (11, 'Dot Evans', 'washer', 24.32, '2023-03-22', 1),
  (12, 'Raul Pena', 'counter', 28.7, '2020-05-14', 2);

CREATE TABLE ORD (
  ORD_NO INTEGER PRIMARY KEY,
  CUST_NO INTEGER NOT NULL,
  SVC_TYP TEXT,
  WT_LBS INTEGER,
  TOT_AMT REAL,
  RUSH_FLG TEXT NOT NULL,
  PAID_FLG TEXT NOT NULL,
  ORD_DT DATE NOT NULL,
  PICKUP_EMP_NO INTEGER,
  DLVRY_EMP_NO INTEGER
);
INSERT INTO ORD VALUES
  (7001, 206, 'press only', 29, 75.32, 'N', 'Y', date('now','-32 days'), 8, 4),
  (7002, 208, 'wash and fold', 12, 29.22, 'N', 'N', date('now','-7 days'), 4, 6),
  (7003, 210, 'wash and fold', 39, 94.38, 'N', 'Y', date('now'), 8, 6),
  (7004, 211, 'dry clean', 20, 48.41, 'Y', 'N', date('now','-13 days'), 6, 8),
  (7005, 216, 'press only', 32, 102.49, 'Y', 'Y', date('now','-30 days'), 4, NULL),
  (7006, 203, 'press only', 23, 49.3, 'N', 'N', date('now','-10 days'), 8, 6),
  (7007, 202, 'wash and fold', 3, 10.42, 'N', 'Y', date('now','-27 days'), 6, NULL),
  (7008, 213, 'alterations', 37, 111.89, 'Y', 'N', date('now','-15 days'), 4, NULL),
  (7009, 214, 'wash and fold', 17, 52.73, 'Y', 'N', date('now','-9 days'), 8, 4),
  (7010, 206, 'alterations', 26, 46.77, 'N', 'Y', date('now','-1 days'), 6, 6),
  (7011, 215, 'dry clean', 10, 20.94, 'N', 'N', date('now','-7 days'), 4, 10),
  (7012, 204, 'wash and fold', 43, 96.64, 'Y', 'N', date('now','-1 days'), 4, 4),
  (7013, 210, 'wash and fold', 5, 20.17, 'N', 'Y', date('now','-26 days'), 4, NULL),
  (7014, 201, 'dry clean', 26, 50.09, 'Y', 'Y', date('now','-13 days'), 8, 6),
  (7015, 206, 'press only', 39, 119.0, 'N', 'Y', date('now','-15 days'), 10, 4),
  (7016, 204, 'dry clean', 44, 74.17, 'Y', 'N', date('now','-35 days'), 10, 10),
  (7017, 210, 'dry clean', 6, 16.45, 'Y', 'Y', date('now','-23 days'), 10, NULL),
  (7018, 205, 'wash and fold', 40, 134.91, 'N', 'N', date('now','-6 days'), 4, 10),
  (7019, 216, 'press only', 20, 60.28, 'Y', 'Y', date('now','-1 days'), 6, 6),
  (7020, 214, 'alterations', 32, 97.74, 'Y', 'Y', date('now','-8 days'), 6, NULL),
  (7021, 209, 'wash and fold', 18, 47.25, 'N', 'Y', date('now','-28 days'), 4, 6),
  (7022, 207, 'alterations', 27, 65.09, 'N', 'Y', date('now','-8 days'), 8, 8),
  (7023, 213, 'dry clean', 42, 103.08, 'N', 'N', date('now','-13 days'), 8, 6),
  (7024, 202, 'alterations', 25, 82.05, 'Y', 'Y', date('now','-31 days'), 4, 4),
  (7025, 212, 'dry clean', 20, 51.11, 'Y', 'Y', date('now','-40 days'), 4, 4),
  (7026, 202, 'dry clean', 9, 36.36, 'N', 'Y', date('now','-17 days'), 8, 10),
  (7027, 204, 'press only', 3, 11.82, 'Y', 'N', date('now','-21 days'), 8, 8),
  (7028, 211, 'alterations', 47, 101.05, 'N', 'N', date('now','-7 days'), 6, NULL),
  (7029, 208, 'press only', 12, 39.48, 'N', 'N', date('now','-31 days'), 8, 8),
  (7030, 206, 'press only', 13, 38.95, 'N', 'N', date('now','-30 days'), 10, 6);

CREATE TABLE MACH (
  MACH_NO INTEGER PRIMARY KEY,
  MACH_NM TEXT NOT NULL,
  MFR TEXT,
  CAP_LBS INTEGER,
  PURCH_DT DATE
);
INSERT INTO MACH VALUES
  (1, 'Washer 1', 'Dexter', 70, '2016-02-13'),
  (2, 'Washer 2', 'Miele', 65, '2020-03-04'),
  (3, 'Washer 3', 'Electrolux', 30, '2017-03-09'),
  (4, 'Washer 4', 'Dexter', 45, '2016-08-23'),
  (5, 'Washer 5', 'Speed Queen', 50, '2014-07-05'),
  (6, 'Dryer 1', 'Speed Queen', 35, '2023-07-20'),
  (7, 'Dryer 2', 'Dexter', 80, '2021-03-25'),
  (8, 'Dryer 3', 'Electrolux', 80, '2020-04-06'),
  (9, 'Dryer 4', 'Electrolux', 30, '2015-11-18'),
  (10, 'Dryer 5', 'Speed Queen', 60, '2017-04-21'),
  (11, 'Press 1', 'Miele', 40, '2018-07-16'),
  (12, 'Press 2', 'Miele', 35, '2016-08-22');
