-- A bike sharing scheme. No declared keys; flags are 1/0; trips have timestamps.

CREATE TABLE stations (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  district TEXT,
  dock_cnt INTEGER,
  has_charger INTEGER NOT NULL
);
INSERT INTO stations VALUES
  (1, 'Central Station', 'Downtown', 25, 0),
  (2, 'Harbor Point', 'Waterfront', 28, 1),
  (3, 'Park Avenue', 'Midtown', 19, 0),
  (4, 'Elm Park', 'Northside', 10, 0),
  (5, 'City Hall', 'Downtown', 22, 1),
  (6, 'University Gate', 'Campus', 18, 1),
  (7, 'Old Market', 'Old Town', 29, 0),
  (8, 'Museum Row', 'Downtown', 8, 1),
  (9, 'North Park East', 'Northside', 12, 1),
  (10, 'Ferry Terminal', 'Waterfront', 35, 0),
  (11, 'Stadium', 'Downtown', 20, 1),
  (12, 'Mill Bridge', 'Downtown', 22, 0);

CREATE TABLE bikes (
  id INTEGER PRIMARY KEY,
  serial_number TEXT NOT NULL,
  model TEXT,
  is_electric INTEGER NOT NULL,
  odo_km INTEGER,
  last_serviced DATE
);
INSERT INTO bikes VALUES
  (1, 'BK-4101', 'Cargo', 1, 3722, NULL),
  (2, 'BK-4102', 'Cruiser', 1, 6604, NULL),
  (3, 'BK-4103', 'Cruiser', 1, 7587, date('now','-187 days')),
  (4, 'BK-4104', 'Metro', 0, 8588, date('now','-135 days')),
  (5, 'BK-4105', 'Metro', 1, 2222, date('now','-117 days')),
  (6, 'BK-4106', 'Cruiser', 1, 3092, date('now','-133 days')),
  (7, 'BK-4107', 'Cargo', 1, 2788, date('now','-90 days')),
  (8, 'BK-4108', 'Metro', 0, 2395, date('now','-7 days')),
  (9, 'BK-4109', 'Cruiser', 1, 641, date('now','-130 days')),
  (10, 'BK-4110', 'Cargo', 1, 8745, date('now','-164 days')),
  (11, 'BK-4111', 'Metro', 0, 3633, date('now','-89 days')),
  (12, 'BK-4112', 'Metro', 1, 1270, date('now','-57 days')),
  (13, 'BK-4113', 'Cargo', 0, 8506, date('now','-141 days')),
  (14, 'BK-4114', 'Metro', 1, 6175, date('now','-187 days')),
  (15, 'BK-4115', 'Cargo', 0, 237, date('now','-91 days')),
  (16, 'BK-4116', 'Metro', 1, 7787, NULL),
  (17, 'BK-4117', 'Metro', 1, 5000, date('now','-134 days')),
  (18, 'BK-4118', 'Cruiser', 0, 2534, date('now','-116 days'));

CREATE TABLE riders (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT,
  membership TEXT,
  birth_year INTEGER,
  referred_by INTEGER
);
INSERT INTO riders VALUES
  (1, 'Dana Wolfe', 'dana@gmail.com', 'student', 1986, NULL),
  (2, 'Eli Brandt', 'ebrandt@state.edu', 'annual', 1984, 1),
  (3, 'Farah Noor', 'farah@outlook.com', 'student', 1962, NULL),
  (4, 'Gus Pereira', 'gus@mail.edu.br', 'annual', 1988, 1),
  (5, 'Hana Kim', 'hkim@state.edu', 'monthly', 1974, 2),
  (6, 'Ivan Petrov', NULL, 'monthly', 1988, NULL),
  (7, 'Jade Lewis', 'jade@gmail.com', 'casual', 1965, 3),
  (8, 'Kofi Mensah', 'kofi@tech.edu', 'student', 1978, 1),
  (9, 'Lucy Hart', 'lucy.edu@gmail.com', 'casual', 1991, NULL),
  (10, 'Mateo Cruz', 'mateo@yahoo.com', 'student', 1986, 5),
  (11, 'Nina Berg', NULL, 'casual', 2000, 5),
  (12, 'Oscar Lund', 'oscar@outlook.com', 'monthly', 1964, NULL),
  (13, 'Pia Keller', 'pia@gmx.de', 'monthly', 1989, 3),
  (14, 'Quinn Shaw', 'qshaw@state.edu', 'casual', 1999, 2),
  (15, 'Rosa Marin', 'rosa@gmail.com', 'student', 1987, NULL),
  (16, 'Sam Ito', 'sam@icloud.com', 'annual', 1970, 10);

CREATE TABLE trips (
  id INTEGER PRIMARY KEY,
  rider_id INTEGER NOT NULL,
  bike_id INTEGER NOT NULL,
  start_station_id INTEGER NOT NULL,
  end_station_id INTEGER NOT NULL,
  started_at DATETIME NOT NULL,
  dur_min INTEGER,
  distance_km REAL,
  fare REAL
);
INSERT INTO trips VALUES
  (1, 2, 6, 12, 4, '2023-06-11 12:54:00', 36, 4.9, 4.6),
  (2, 1, 16, 8, 6, '2024-09-26 16:14:00', 43, 12.8, 5.3),
  (3, 6, 5, 7, 4, '2024-09-06 12:55:00', 35, 9.9, 8.7),
  (4, 6, 10, 6, 10, '2024-05-21 15:32:00', 30, 7.0, 7.6),
  (5, 11, 14, 7, 9, '2024-06-18 12:12:00', 53, 10.6, 6.3),
  (6, 3, 4, 1, 12, '2024-09-25 12:41:00', 48, 7.9, 5.8),
  (7, 10, 15, 2, 5, '2024-04-23 12:39:00', 33, 5.0, 8.26),
  (8, 16, 5, 9, 2, '2024-09-22 11:10:00', 30, 7.6, 4.0),
  (9, 13, 15, 11, 10, '2024-09-02 19:02:00', 45, 9.8, 7.75),
  (10, 8, 2, 4, 2, '2024-09-12 08:20:00', 51, 11.9, 12.22),
  (11, 15, 17, 12, 4, '2024-08-09 15:37:00', 21, 4.4, 3.1),
  (12, 8, 15, 9, 11, '2024-07-01 08:40:00', 26, 5.0, 3.6),
  (13, 8, 1, 6, 7, '2024-09-05 09:12:00', 58, 10.6, 9.7),
  (14, 5, 17, 2, 9, '2024-06-03 08:56:00', 65, 12.1, 7.5),
  (15, 10, 15, 6, 5, '2024-09-18 15:30:00', 15, 4.1, 4.3),
  (16, 9, 14, 10, 9, '2024-06-11 15:20:00', 33, 6.5, 4.3),
  (17, 11, 15, 1, 12, '2024-05-31 07:45:00', 37, 5.2, 6.55),
  (18, 7, 6, 11, 2, '2024-06-02 13:46:00', 53, 15.3, 12.66),
  (19, 3, 6, 7, 6, '2024-07-27 07:05:00', 11, 2.8, 3.42),
  (20, 4, 3, 5, 2, '2024-06-29 15:24:00', 27, 5.3, 3.7),
  (21, 13, 1, 6, 1, '2023-07-30 15:01:00', 63, 14.8, 14.86),
  (22, 10, 18, 11, 3, '2024-09-07 16:08:00', 59, 9.5, 6.9),
  (23, 7, 17, 3, 3, '2024-05-21 16:28:00', 31, 4.1, 7.82),
  (24, 15, 6, 4, 3, '2024-04-15 15:37:00', 30, 5.5, 4.0),
  (25, 12, 5, 3, 11, '2024-04-06 20:48:00', 60, 9.8, 7.0),
  (26, 1, 13, 2, 4, '2024-06-30 13:27:00', 61, 16.7, 7.1),
  (27, 2, 18, 8, 11, '2024-08-16 16:56:00', 22, 5.4, 5.84),
  (28, 2, 5, 6, 2, '2024-08-12 14:52:00', 7, 1.6, 2.05),
  (29, 14, 13, 10, 8, '2024-05-14 18:26:00', 48, 12.0, 5.8),
  (30, 12, 4, 6, 1, '2024-08-08 10:47:00', 68, 12.4, 15.96);
