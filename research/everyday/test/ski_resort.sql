-- A ski resort. Singular table names; declared keys; flags are 1/0.

CREATE TABLE lift (
  lift_id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  lift_type TEXT,
  cap_per_hr INTEGER,
  base_elev_m INTEGER,
  top_elev_m INTEGER,
  last_inspected DATE
);
INSERT INTO lift VALUES
  (1, 'Summit Express', 'chair', 2200, 1900, 2340, date('now','-212 days')),
  (2, 'Village Gondola', 'gondola', 1600, 1635, 2180, date('now','-187 days')),
  (3, 'Eagle Chair', 'chair', 2700, 1845, 2345, date('now','-20 days')),
  (4, 'Bunny Carpet', 'carpet', 1600, 1900, 1940, date('now','-157 days')),
  (5, 'Glacier T-Bar', 't-bar', 1400, 1395, 1895, date('now','-100 days')),
  (6, 'Express North', 'chair', 2900, 1570, 2225, date('now','-215 days')),
  (7, 'Sunrise Quad', 'chair', 600, 1545, 2430, date('now','-6 months')),
  (8, 'Timber Chair', 'chair', 1600, 1890, 2335, date('now','-250 days')),
  (9, 'Ridge Express', 'gondola', 3000, 1260, 1755, date('now','-6 months','-1 day')),
  (10, 'Peak Tram', 'tram', 1500, 1845, 2280, date('now','-180 days')),
  (11, 'Meadow Tow', 'rope tow', 2000, 1630, 1675, date('now','-57 days')),
  (12, 'Back Bowl Chair', 'chair', 2600, 1550, 1910, date('now','-134 days'));

CREATE TABLE trail (
  trail_id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  difficulty TEXT,
  length_m INTEGER,
  is_open INTEGER NOT NULL,
  is_groomed INTEGER NOT NULL,
  start_lift_id INTEGER REFERENCES lift(lift_id),
  end_lift_id INTEGER REFERENCES lift(lift_id)
);
INSERT INTO trail VALUES
  (1, 'Upper Cascade', 'black', 1000, 1, 1, 2, 4),
  (2, 'Lower Cascade', 'blue', 1500, 1, 1, 7, 8),
  (3, 'Easy Street', 'green', 2710, 1, 0, 8, 8),
  (4, 'Widowmaker', 'green', 3600, 0, 1, 1, 7),
  (5, 'Powder Bowl', 'red', 3480, 0, 1, 4, 8),
  (6, 'Upper Glade', 'blue', 2000, 1, 1, 11, 2),
  (7, 'Fox Run', 'blue', 820, 1, 1, 4, 6),
  (8, 'Corkscrew', 'blue', 440, 1, 0, 6, 7),
  (9, 'Home Stretch', 'green', 1460, 1, 0, 3, 5),
  (10, 'Supper Club', 'red', 1500, 1, 0, 5, 6),
  (11, 'Long John', 'blue', 1710, 1, 0, 10, 8),
  (12, 'Chute One', 'blue', 2190, 0, 1, 9, 4),
  (13, 'Bear Paw', 'blue', 2550, 1, 1, 9, 1),
  (14, 'Snowdrop', 'green', 1530, 1, 1, 10, 7),
  (15, 'Headwall', 'blue', 1280, 0, 0, 8, 2),
  (16, 'Upper Meadow', 'red', 2040, 1, 1, 12, 3),
  (17, 'Switchback', 'red', 3620, 1, 1, 7, 5),
  (18, 'Larch Lane', 'blue', 1500, 1, 1, 5, 7),
  (19, 'North Face', 'red', 2020, 1, 1, 10, 1),
  (20, 'Sundance', 'green', 2040, 0, 0, 10, 8),
  (21, 'Moose Alley', 'black', 1810, 1, 0, 12, 1),
  (22, 'Ripcord', 'green', 2550, 1, 1, 11, 6);

CREATE TABLE instructor (
  instructor_id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  discipline TEXT,
  yrs_exp INTEGER,
  mentor_id INTEGER REFERENCES instructor(instructor_id)
);
INSERT INTO instructor VALUES
  (1, 'Heidi Gruber', 'ski', 20, NULL),
  (2, 'Luc Favre', 'snowboard', 17, NULL),
  (3, 'Sven Aas', 'ski', 1, 1),
  (4, 'Marta Kos', 'ski', 20, 1),
  (5, 'Jake Dolan', 'telemark', 2, 2),
  (6, 'Elin Moe', 'telemark', 13, NULL),
  (7, 'Paolo Neri', 'snowboard', 5, 3),
  (8, 'Kim Tran', 'telemark', 10, 2),
  (9, 'Ana Ruiz', 'snowboard', 14, 6),
  (10, 'Finn Rowe', 'ski', 7, 1),
  (11, 'Greta Falk', 'ski', 4, NULL),
  (12, 'Toby Marsh', 'snowboard', 17, 6);

CREATE TABLE guest (
  guest_id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  country TEXT,
  birthdate DATE,
  emergency_phone TEXT
);
INSERT INTO guest VALUES
  (1, 'Anna Roth', 'UK', '1975-04-29', NULL),
  (2, 'Bill Tate', 'UK', '1955-04-29', NULL),
  (3, 'Cleo Martin', 'Germany', '1983-12-28', '970-555-0118'),
  (4, 'Dirk Smit', 'Austria', '2002-07-18', '970-555-0155'),
  (5, 'Eva Lang', 'Italy', '2010-05-23', NULL),
  (6, 'Fred Olsen', 'France', '1984-10-19', '970-555-0175'),
  (7, 'Gia Russo', 'Switzerland', '1960-02-04', '970-555-0168'),
  (8, 'Hugh Doyle', 'Germany', '1995-04-20', '970-555-0112'),
  (9, 'Ines Costa', 'Austria', '1964-03-21', '970-555-0155'),
  (10, 'Jon Pike', 'Italy', '1991-08-03', '970-555-0126'),
  (11, 'Katja Frei', 'UK', '1972-09-04', '970-555-0137'),
  (12, 'Liam West', 'Germany', '1971-09-13', '970-555-0118'),
  (13, 'Mia Blanc', 'Austria', '1955-04-23', '970-555-0161'),
  (14, 'Nils Ek', 'France', '1986-03-16', '970-555-0199'),
  (15, 'Opal Reed', 'Switzerland', '1991-02-28', '970-555-0139'),
  (16, 'Pavel Sykora', 'Switzerland', '1976-04-03', '970-555-0146'),
  (17, 'Rita Vogel', 'Italy', '1956-06-27', NULL),
  (18, 'Stan Boyd', 'Germany', '2010-09-02', NULL);

CREATE TABLE ski_pass (
  pass_id INTEGER PRIMARY KEY,
  guest_id INTEGER NOT NULL REFERENCES guest(guest_id),
  pass_type TEXT,
  price REAL,
  purchased_on DATE
);
INSERT INTO ski_pass VALUES
  (1, 4, 'week', 285.7, '2024-01-16'),
  (2, 17, 'week', 312.99, '2024-03-04'),
  (3, 16, 'season', 849.77, '2024-01-16'),
  (4, 14, 'season', 787.11, '2023-11-11'),
  (5, 8, 'day', 78.15, '2023-11-25'),
  (6, 10, 'week', 346.31, '2024-02-27'),
  (7, 6, 'week', 371.46, '2024-01-05'),
  (8, 9, 'weekend', 103.03, '2024-12-06'),
  (9, 2, 'day', 57.36, '2024-01-21'),
  (10, 1, 'day', 79.24, '2024-01-24'),
  (11, 18, 'week', 342.8, '2024-03-11'),
  (12, 11, 'week', 339.98, '2024-02-18'),
  (13, 10, 'day', 62.61, '2024-02-23'),
  (14, 3, 'season', 908.25, '2024-01-05'),
  (15, 5, 'week', 374.9, '2024-03-13'),
  (16, 14, 'season', 902.69, '2023-11-16'),
  (17, 10, 'weekend', 140.07, '2023-12-06'),
  (18, 5, 'week', 292.78, '2024-01-16'),
  (19, 15, 'day', 71.74, '2024-02-06'),
  (20, 15, 'day', 75.89, '2024-01-07'),
  (21, 4, 'weekend', 130.4, '2024-01-27'),
  (22, 10, 'week', 327.17, '2024-01-18'),
  (23, 12, 'day', 69.95, '2024-01-31'),
  (24, 13, 'week', 367.46, '2025-01-04'),
  (25, 7, 'weekend', 106.51, '2024-11-18'),
  (26, 4, 'weekend', 116.14, '2024-02-13'),
  (27, 16, 'season', 960.97, '2024-12-22'),
  (28, 9, 'week', 305.03, '2023-12-01'),
  (29, 9, 'day', 66.35, '2024-02-27'),
  (30, 15, 'day', 75.44, '2023-12-04');
