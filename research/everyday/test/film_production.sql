-- A film production company. CamelCase names; declared keys; flags are 1/0.

CREATE TABLE CrewMember (
  CrewMemberId INTEGER PRIMARY KEY,
  FirstName TEXT NOT NULL,
  LastName TEXT NOT NULL,
  Department TEXT,
  DayRate INTEGER,
  IsUnion INTEGER NOT NULL,
  BirthDate DATE,
  ReportsTo INTEGER REFERENCES CrewMember(CrewMemberId)
);
INSERT INTO CrewMember VALUES
  (1, 'Ava', 'Lindqvist', 'Directing', 725, 1, '1965-05-27', NULL),
  (2, 'Marco', 'Bellini', 'Directing', 600, 0, '1980-07-14', NULL),
  (3, 'Ingrid', 'Hale', 'Directing', 1225, 1, '1961-11-17', 1),
  (4, 'Theo', 'Okoye', 'Production', 525, 1, '1990-10-12', NULL),
  (5, 'June', 'Park', 'Production', 1000, 0, '1987-05-23', 4),
  (6, 'Rafael', 'Duarte', 'Production', 925, 1, '1969-12-23', 4),
  (7, 'Mina', 'Farouk', 'Camera', 750, 0, '1979-08-18', 1),
  (8, 'Cole', 'Bennett', 'Camera', 1075, 0, '1980-08-13', 7),
  (9, 'Zara', 'Whitlock', 'Camera', 1225, 0, '1985-12-31', 7),
  (10, 'Piet', 'Vos', 'Sound', 850, 1, '1994-06-15', 4),
  (11, 'Lola', 'Serrano', 'Sound', 600, 0, '1988-10-16', 10),
  (12, 'Anton', 'Kral', 'Lighting', 1025, 1, '1987-11-23', 7),
  (13, 'Bea', 'Nolan', 'Wardrobe', 1375, 1, '1992-04-22', 5),
  (14, 'Kenji', 'Abe', 'Camera', 1100, 1, '1960-03-14', 7),
  (15, 'Nora', 'Finch', 'Makeup', 750, 0, '1958-02-15', 5),
  (16, 'Idris', 'Bello', 'Lighting', 1100, 0, '1986-07-14', 12),
  (17, 'Faye', 'Carver', 'Wardrobe', 400, 1, '1994-04-10', 13),
  (18, 'Luis', 'Mora', 'Sound', 425, 1, '1987-10-11', 10);

CREATE TABLE Film (
  FilmId INTEGER PRIMARY KEY,
  Title TEXT NOT NULL,
  Genre TEXT,
  DirectorId INTEGER REFERENCES CrewMember(CrewMemberId),
  ProducerId INTEGER REFERENCES CrewMember(CrewMemberId),
  Budget INTEGER,
  ActualCost INTEGER,
  RuntimeMins INTEGER,
  ReleaseDate DATE
);
INSERT INTO Film VALUES
  (1, 'The Long Thaw', 'Documentary', 3, 4, 4500000, 5359805, 94, '2021-09-17'),
  (2, 'Salt Roads', 'Thriller', 3, 4, 8800000, 8817600, 82, '2021-01-01'),
  (3, 'Under the Pier', 'Horror', 1, 6, 6500000, 5775805, 118, '2018-06-23'),
  (4, 'The Ninth Floor', 'Horror', 4, 2, 3900000, 3675372, 88, '2023-05-08'),
  (5, 'Paper Moons', 'Thriller', 4, 2, 6450000, 5585000, 150, '2017-04-09'),
  (6, 'Glass Harbor', 'Comedy', 4, 3, 750000, 647986, 136, '2021-09-30'),
  (7, 'The Quiet Year', 'Comedy', 2, 1, 7300000, 7920975, 122, NULL),
  (8, 'Red Meridian', 'Thriller', 4, 2, 5000000, 5000000, 120, '2024-06-15'),
  (9, 'Borrowed Light', 'Drama', 3, 4, 2250000, 2430749, 141, '2018-07-27'),
  (10, 'After the Flood', 'Horror', 2, 5, 2300000, 2221854, 116, NULL),
  (11, 'Low Tide', 'Documentary', 1, 5, 7350000, 6298358, 84, '2017-03-22'),
  (12, 'Small Hours', 'Thriller', 3, 5, 2000000, 2000000, 110, '2023-08-27'),
  (13, 'The Understudy', 'Documentary', 2, 4, 3200000, 2742721, 96, '2020-12-31'),
  (14, 'Iron Orchard', 'Thriller', 3, 4, 8950000, 8950000, 85, '2020-02-24'),
  (15, 'Night Ferry', 'Documentary', 4, 3, 3550000, 3140223, 121, '2020-06-24'),
  (16, 'Dust and Honey', 'Drama', 2, 6, 2300000, 2300000, 117, NULL);

CREATE TABLE Location (
  LocationId INTEGER PRIMARY KEY,
  Name TEXT NOT NULL,
  Country TEXT,
  DailyFee INTEGER,
  RequiresPermit INTEGER NOT NULL
);
INSERT INTO Location VALUES
  (1, 'Stage 4', 'USA', 5200, 0),
  (2, 'Old Cannery', 'Canada', 2450, 1),
  (3, 'Lakeside Cabin', 'Canada', 3000, 1),
  (4, 'Union Depot', 'USA', 1600, 0),
  (5, 'Desert Motel', 'Spain', 600, 1),
  (6, 'Castle Ruins', 'Ireland', 1550, 1),
  (7, 'Harbor Wall', 'Ireland', 5250, 1),
  (8, 'Rooftop Garden', 'UK', 4950, 0),
  (9, 'County Jail', 'USA', 700, 1),
  (10, 'Pine Forest', 'Iceland', 5600, 1),
  (11, 'Grand Hotel', 'Hungary', 5550, 0),
  (12, 'Salt Flats', 'Spain', 5050, 1);

CREATE TABLE ShootDay (
  ShootDayId INTEGER PRIMARY KEY,
  FilmId INTEGER NOT NULL REFERENCES Film(FilmId),
  LocationId INTEGER NOT NULL REFERENCES Location(LocationId),
  ShootDate DATE NOT NULL,
  NumScenes INTEGER,
  OtHrs REAL
);
INSERT INTO ShootDay VALUES
  (1, 1, 4, '2016-02-20', 8, 1),
  (2, 6, 5, '2016-03-21', 4, 0),
  (3, 7, 5, '2016-07-16', 8, 0.5),
  (4, 9, 5, '2016-03-04', 9, 0),
  (5, 2, 1, '2016-07-24', 9, 0.5),
  (6, 2, 10, '2016-05-06', 8, 3.5),
  (7, 6, 3, '2016-08-03', 7, 2),
  (8, 10, 1, '2016-03-07', 7, 2),
  (9, 2, 4, '2016-10-12', 1, 2),
  (10, 6, 9, '2016-03-03', 3, 0),
  (11, 1, 11, '2016-08-19', 4, 1),
  (12, 3, 11, '2016-08-22', 1, 3.5),
  (13, 5, 6, '2016-02-23', 5, 2),
  (14, 4, 10, '2016-04-26', 7, 0),
  (15, 7, 3, '2016-06-13', 4, 3.5),
  (16, 3, 12, '2016-05-12', 5, 1),
  (17, 2, 9, '2016-08-28', 1, 3.5),
  (18, 1, 5, '2016-07-23', 3, 0),
  (19, 4, 6, '2016-06-20', 6, 0),
  (20, 6, 7, '2016-04-11', 7, 1),
  (21, 7, 4, '2016-02-26', 8, 0),
  (22, 4, 8, '2016-07-24', 6, 3.5),
  (23, 7, 1, '2016-04-15', 1, 1.5),
  (24, 7, 2, '2016-06-01', 7, 0.5),
  (25, 1, 4, '2016-04-18', 1, 0),
  (26, 10, 3, '2016-08-10', 7, 0),
  (27, 1, 2, '2016-07-08', 5, 1.5),
  (28, 2, 12, '2016-09-21', 9, 0);

CREATE TABLE Expense (
  ExpenseId INTEGER PRIMARY KEY,
  FilmId INTEGER NOT NULL REFERENCES Film(FilmId),
  Category TEXT,
  Amount REAL NOT NULL,
  SubmittedOn DATE NOT NULL,
  IsApproved INTEGER NOT NULL
);
INSERT INTO Expense VALUES
  (1, 3, 'Marketing', 8939.97, date('now','-21 days'), 1),
  (2, 12, 'Insurance', 6414.59, date('now','-31 days'), 1),
  (3, 8, 'Equipment', 7016.52, date('now','-43 days'), 0),
  (4, 13, 'Travel', 1638.69, date('now','-47 days'), 1),
  (5, 11, 'Equipment', 1810.31, date('now','-20 days'), 0),
  (6, 3, 'Catering', 627.87, date('now','-63 days'), 1),
  (7, 11, 'Travel', 8157.08, date('now','-78 days'), 0),
  (8, 6, 'Insurance', 7324.44, date('now'), 0),
  (9, 15, 'Equipment', 7520.85, date('now','-4 days'), 0),
  (10, 3, 'Catering', 2918.35, date('now','-32 days'), 1),
  (11, 6, 'Travel', 1123.4, date('now','-1 days'), 1),
  (12, 11, 'Marketing', 6451.67, date('now','-82 days'), 1),
  (13, 15, 'Travel', 2012.05, date('now','-65 days'), 0),
  (14, 1, 'Travel', 6883.79, date('now','-82 days'), 0),
  (15, 1, 'Marketing', 4147.1, date('now','-29 days'), 1),
  (16, 2, 'Equipment', 6304.79, date('now','-63 days'), 0),
  (17, 8, 'Catering', 4720.09, date('now','-30 days'), 0),
  (18, 8, 'Equipment', 7141.57, date('now','-37 days'), 1),
  (19, 11, 'Equipment', 8794.07, date('now','-52 days'), 0),
  (20, 2, 'Travel', 2408.7, date('now','-45 days'), 0),
  (21, 1, 'Insurance', 6701.9, date('now','-62 days'), 0),
  (22, 14, 'Catering', 5655.2, date('now','-15 days'), 1),
  (23, 11, 'Insurance', 5962.37, date('now','-57 days'), 0),
  (24, 5, 'Travel', 6377.21, date('now','-10 days'), 1);
