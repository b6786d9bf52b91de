-- A veterinary clinic. Declared keys; flags are 1/0.

CREATE TABLE owners (
  id INTEGER PRIMARY KEY,
  first_name TEXT NOT NULL,
  last_name TEXT NOT NULL,
  email TEXT,
  phone TEXT,
  city TEXT
);
INSERT INTO owners VALUES
  (1, 'Maria', 'Alvarez', 'maria.alvarez@outlook.com', NULL, 'Beaverton'),
  (2, 'Tom', 'Becker', 'tom.becker@gmail.com', '503-555-0180', 'Gresham'),
  (3, 'Aisha', 'Khan', NULL, '503-555-0181', 'Gresham'),
  (4, 'Greg', 'McBride', NULL, NULL, 'Beaverton'),
  (5, 'Lena', 'Novak', NULL, NULL, 'Beaverton'),
  (6, 'Paul', 'Dunn', 'paul.dunn@outlook.com', '503-555-0171', 'Gresham'),
  (7, 'Nadia', 'Rossi', 'nadia.rossi@yahoo.com', NULL, 'Beaverton'),
  (8, 'Owen', 'McAllister', 'owen.mcallister@outlook.com', '503-555-0122', 'Gresham'),
  (9, 'Carla', 'Tomczak', 'carla.tomczak@yahoo.com', '503-555-0135', 'Salem'),
  (10, 'Ben', 'Okafor', NULL, '503-555-0179', 'Portland'),
  (11, 'Yuki', 'Sato', 'yuki.sato@outlook.com', '503-555-0152', 'Gresham'),
  (12, 'Hank', 'Miller', 'hank.miller@outlook.com', '503-555-0190', 'Beaverton'),
  (13, 'Ivy', 'Larsen', 'ivy.larsen@gmail.com', '503-555-0197', 'Salem'),
  (14, 'Tom', 'Reyes', 'tom.reyes@yahoo.com', '503-555-0107', 'Salem');

CREATE TABLE vets (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  specialty TEXT,
  hired_on DATE,
  supervisor_id INTEGER REFERENCES vets(id)
);
INSERT INTO vets VALUES
  (1, 'Helen Marsh', 'dermatology', '2010-06-21', NULL),
  (2, 'Raj Patel', 'surgery', '2017-11-17', 1),
  (3, 'Sofia Lind', 'surgery', '2020-04-05', 1),
  (4, 'Marcus Webb', 'general', '2009-07-25', 2),
  (5, 'Amy Chen', 'general', '2020-09-17', 2),
  (6, 'Diego Soto', 'dermatology', '2009-06-08', 3),
  (7, 'Ruth Adler', 'exotics', '2010-06-07', 1),
  (8, 'Ian Frost', 'surgery', '2010-06-15', 3),
  (9, 'Priya Nair', 'dermatology', '2008-07-26', 2),
  (10, 'Joel King', 'surgery', '2009-03-04', 7),
  (11, 'Tess Moran', 'exotics', '2019-07-08', 7),
  (12, 'Omar Aziz', 'dermatology', '2018-01-26', 3);

CREATE TABLE pets (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  species TEXT NOT NULL,
  breed TEXT,
  dob DATE,
  wt_kg REAL,
  is_neutered INTEGER NOT NULL,
  microchip_no TEXT,
  owner_id INTEGER NOT NULL REFERENCES owners(id)
);
INSERT INTO pets VALUES
  (1, 'Bella', 'dog', 'Labrador Retriever', '2017-09-08', 31.4, 1, NULL, 10),
  (2, 'Milo', 'cat', 'Siamese', '2010-04-14', 4.2, 1, NULL, 7),
  (3, 'Rocky', 'dog', 'Boston Terrier', '2021-10-24', 9.1, 1, '985151126258087', 6),
  (4, 'Luna', 'cat', NULL, '2010-04-01', 3.8, 1, '985180295254036', 10),
  (5, 'Pepper', 'dog', 'Terrier mix', '2011-07-02', 12.6, 0, '985162767023019', 11),
  (6, 'Biscuit', 'hamster', 'Syrian', '2021-04-22', 0.2, 0, '985280766104510', 14),
  (7, 'Ziggy', 'ferret', NULL, '2022-12-11', 1.1, 0, NULL, 2),
  (8, 'Nala', 'cat', 'Maine Coon', '2011-01-24', 7.3, 0, NULL, 9),
  (9, 'Otis', 'dog', 'Beagle', '2011-09-30', 13.4, 0, '985953845289481', 2),
  (10, 'Clover', 'rabbit', 'Holland Lop', '2018-10-22', 1.7, 1, '985151670986676', 5),
  (11, 'Max', 'dog', 'German Shepherd', '2013-03-20', 36.8, 0, '985337001265840', 8),
  (12, 'Kiwi', 'parrot', 'Cockatiel', '2014-06-29', 0.1, 1, NULL, 13),
  (13, 'Daisy', 'dog', 'Golden Retriever', '2010-05-02', 28.5, 0, '985777224916112', 12),
  (14, 'Shadow', 'cat', NULL, '2011-01-19', 5.1, 0, '985342334759325', 1),
  (15, 'Waffles', 'dog', 'Jack Russell Terrier', '2020-08-10', 6.9, 0, '985288644727313', 9),
  (16, 'Bruno', 'dog', 'Boxer', '2011-09-29', 30.0, 1, '985835629697327', 3),
  (17, 'Mochi', 'cat', 'Ragdoll', '2016-08-29', 5.6, 1, '985132598644998', 11),
  (18, 'Rex', 'dog', 'Bull Terrier cross', '2011-05-02', 20.0, 1, '985381217562190', 13),
  (19, 'Olive', 'cat', 'Siamese', '2011-04-01', 3.9, 1, '985374428095049', 9),
  (20, 'Bandit', 'ferret', NULL, '2017-02-26', 1.3, 1, NULL, 3),
  (21, 'Thumper', 'rabbit', 'Rex', '2017-08-16', 3.4, 0, '985239160739415', 5),
  (22, 'Juno', 'dog', 'Beagle', '2019-05-17', 11.2, 1, '985972142854483', 4);

CREATE TABLE visits (
  id INTEGER PRIMARY KEY,
  pet_id INTEGER NOT NULL REFERENCES pets(id),
  treating_vet_id INTEGER NOT NULL REFERENCES vets(id),
  referring_vet_id INTEGER REFERENCES vets(id),
  visit_date DATE NOT NULL,
  reason TEXT,
  fee REAL NOT NULL,
  is_paid INTEGER NOT NULL
);
INSERT INTO visits VALUES
  (1, 5, 2, NULL, '2023-12-27', 'checkup', 198.53, 1),
  (2, 21, 7, NULL, '2024-02-09', 'skin rash', 456.45, 1),
  (3, 11, 11, 3, '2024-02-29', 'checkup', 460.11, 1),
  (4, 3, 4, 12, '2023-04-06', 'dental', 486.72, 1),
  (5, 21, 10, 11, '2024-04-01', 'skin rash', 357.1, 0),
  (6, 6, 7, 10, '2024-12-14', 'surgery', 140.91, 0),
  (7, 11, 6, 1, '2023-03-15', 'checkup', 103.88, 0),
  (8, 2, 12, NULL, '2024-03-30', 'surgery', 330.53, 0),
  (9, 4, 12, NULL, '2024-03-31', 'dental', 99.75, 0),
  (10, 21, 2, NULL, '2024-03-12', 'skin rash', 425.06, 1),
  (11, 9, 5, 10, '2023-04-21', 'checkup', 221.37, 0),
  (12, 6, 12, 5, '2023-07-18', 'checkup', 163.81, 1),
  (13, 16, 12, 10, '2024-11-20', 'skin rash', 53.22, 1),
  (14, 4, 10, 2, '2024-12-02', 'checkup', 313.69, 0),
  (15, 13, 2, NULL, '2024-02-21', 'skin rash', 503.99, 0),
  (16, 3, 9, 7, '2023-01-03', 'skin rash', 81.22, 0),
  (17, 5, 9, 4, '2024-09-18', 'surgery', 293.83, 1),
  (18, 8, 7, 3, '2024-07-29', 'surgery', 200.0, 0),
  (19, 5, 3, 5, '2024-06-08', 'injury', 419.05, 0),
  (20, 6, 3, 8, '2024-11-14', 'dental', 152.86, 0),
  (21, 7, 2, 7, '2024-12-14', 'injury', 327.03, 1),
  (22, 13, 7, NULL, '2024-11-25', 'checkup', 290.37, 1),
  (23, 16, 8, 2, '2024-12-03', 'dental', 333.1, 0),
  (24, 6, 4, 5, '2024-10-06', 'injury', 65.25, 0),
  (25, 19, 1, 10, '2023-06-24', 'dental', 200.0, 0),
  (26, 6, 7, NULL, '2023-02-07', 'surgery', 483.77, 1),
  (27, 5, 11, 6, '2024-08-10', 'dental', 165.99, 1),
  (28, 11, 7, NULL, '2024-10-20', 'dental', 333.62, 0),
  (29, 6, 1, 7, '2024-05-08', 'checkup', 385.3, 1),
  (30, 7, 12, 4, '2024-03-01', 'checkup', 220.2, 0);

CREATE TABLE vaccinations (
  id INTEGER PRIMARY KEY,
  pet_id INTEGER NOT NULL REFERENCES pets(id),
  vaccine TEXT NOT NULL,
  next_due DATE
);
INSERT INTO vaccinations VALUES
  (1, 22, 'distemper', date('now','+9 days')),
  (2, 11, 'rabies', date('now')),
  (3, 15, 'rabies', date('now','-9 days')),
  (4, 5, 'distemper', date('now','+100 days')),
  (5, 13, 'distemper', NULL),
  (6, 2, 'bordetella', NULL),
  (7, 9, 'distemper', date('now','+3 days')),
  (8, 13, 'rabies', date('now','+58 days')),
  (9, 9, 'distemper', date('now','+194 days')),
  (10, 8, 'rabies', date('now','+178 days')),
  (11, 18, 'distemper', date('now','-1 days')),
  (12, 16, 'bordetella', date('now','+159 days')),
  (13, 19, 'distemper', date('now','+54 days')),
  (14, 14, 'bordetella', date('now','+25 days')),
  (15, 1, 'bordetella', date('now','+15 days')),
  (16, 3, 'bordetella', date('now','+30 days')),
  (17, 18, 'distemper', date('now')),
  (18, 17, 'rabies', date('now','+22 days')),
  (19, 4, 'rabies', date('now','-96 days')),
  (20, 16, 'bordetella', date('now','+14 days'));
