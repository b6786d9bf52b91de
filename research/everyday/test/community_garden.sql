-- A community garden. No declared keys; flags are yes/no.

CREATE TABLE gardeners (
  gardener_id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT,
  age INTEGER,
  member_since DATE,
  dues_paid TEXT NOT NULL,
  vol_hrs INTEGER,
  sponsor_id INTEGER
);
INSERT INTO gardeners VALUES
  (1, 'Rose Abbott', 'rose@gmail.com', 74, '2017-10-12', 'yes', 12, NULL),
  (2, 'Malik Turner', 'malik@gmail.com', 30, '2022-11-23', 'yes', 10, 1),
  (3, 'Edith Crane', NULL, 40, '2018-02-02', 'no', 8, NULL),
  (4, 'Jorge Lima', 'jorge@yahoo.com', 58, '2015-04-24', 'no', 0, 1),
  (5, 'Sunita Rao', 'sunita@yahoo.com', 72, '2021-07-26', 'yes', 32, 3),
  (6, 'Walt Hennig', NULL, 20, '2019-12-26', 'yes', 10, NULL),
  (7, 'Bree Collins', 'bree@gmail.com', 25, '2022-05-19', 'no', 36, 2),
  (8, 'Tariq Said', 'tariq@aol.com', 75, '2022-02-11', 'yes', 35, 3),
  (9, 'Noreen Fay', 'noreen@gmail.com', 32, '2020-05-22', 'no', 14, 1),
  (10, 'Chen Wei', 'chen@yahoo.com', 65, '2019-12-12', 'no', 24, NULL),
  (11, 'Dolly Marks', NULL, 54, '2020-04-09', 'no', 37, 5),
  (12, 'Ezra Gold', 'ezra@yahoo.com', 33, '2021-01-19', 'yes', 45, 2),
  (13, 'Fatima Zahra', 'fatima@aol.com', 58, '2016-03-23', 'no', 34, NULL),
  (14, 'Glen Potts', 'glen@aol.com', 48, '2014-07-29', 'yes', 24, 1),
  (15, 'Hattie Snow', 'hattie@yahoo.com', 65, '2021-01-25', 'yes', 33, 10),
  (16, 'Ravi Menon', 'ravi@yahoo.com', 31, '2023-01-24', 'yes', 5, 5);

CREATE TABLE plots (
  plot_id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  gardener_id INTEGER,
  length_ft INTEGER,
  width_ft INTEGER,
  sunlight TEXT,
  raised_bed TEXT NOT NULL,
  annual_fee INTEGER
);
INSERT INTO plots VALUES
  (1, 'A1', 10, 10, 8, 'shade', 'no', 30),
  (2, 'A2', 4, 22, 4, 'shade', 'no', 45),
  (3, 'A3', 2, 16, 10, 'shade', 'no', 65),
  (4, 'A4', NULL, 12, 10, 'shade', 'yes', 65),
  (5, 'A5', 12, 22, 6, 'shade', 'yes', 40),
  (6, 'B1', NULL, 24, 8, 'full sun', 'yes', 65),
  (7, 'B2', 15, 16, 10, 'full sun', 'yes', 45),
  (8, 'B3', 3, 20, 4, 'partial shade', 'no', 70),
  (9, 'B4', 8, 18, 12, 'partial shade', 'yes', 45),
  (10, 'B5', 1, 18, 8, 'full sun', 'yes', 75),
  (11, 'C1', NULL, 16, 8, 'partial shade', 'yes', 80),
  (12, 'C2', 13, 24, 6, 'full sun', 'yes', 50),
  (13, 'C3', 12, 14, 4, 'shade', 'no', 65),
  (14, 'C4', NULL, 18, 12, 'shade', 'yes', 80),
  (15, 'D1', 7, 18, 8, 'full sun', 'no', 25),
  (16, 'D2', 9, 16, 10, 'full sun', 'no', 50),
  (17, 'D3', 5, 16, 4, 'full sun', 'no', 30),
  (18, 'D4', 7, 8, 6, 'full sun', 'no', 30);

CREATE TABLE harvests (
  harvest_id INTEGER PRIMARY KEY,
  plot_id INTEGER NOT NULL,
  crop TEXT NOT NULL,
  harvested_on DATE NOT NULL,
  weight_lb REAL,
  donated TEXT NOT NULL
);
INSERT INTO harvests VALUES
  (1, 9, 'zucchini', '2023-05-22', 23.97, 'no'),
  (2, 1, 'beans', '2023-07-22', 6.63, 'no'),
  (3, 3, 'beans', '2023-08-08', 23.0, 'yes'),
  (4, 17, 'lettuce', '2023-09-25', 18.49, 'no'),
  (5, 17, 'kale', '2024-09-09', 2.35, 'no'),
  (6, 8, 'carrot', '2025-08-03', 0.5, 'no'),
  (7, 15, 'lettuce', '2023-06-23', 7.83, 'yes'),
  (8, 12, 'kale', '2023-06-26', 6.33, 'no'),
  (9, 17, 'spinach', '2024-06-30', 21.97, 'no'),
  (10, 2, 'zucchini', '2023-08-24', 9.36, 'yes'),
  (11, 7, 'kale', '2024-07-01', 17.0, 'yes'),
  (12, 9, 'zucchini', '2023-08-31', 19.53, 'no'),
  (13, 6, 'spinach', '2024-08-01', 5.88, 'no'),
  (14, 7, 'tomato', '2023-08-18', 11.69, 'yes'),
  (15, 13, 'zucchini', '2023-06-24', 12.87, 'no'),
  (16, 1, 'carrot', '2023-09-11', 15.63, 'no'),
  (17, 17, 'kale', '2023-07-07', 15.37, 'no'),
  (18, 14, 'lettuce', '2023-09-22', 3.49, 'yes'),
  (19, 2, 'kale', '2024-07-31', 12.49, 'no'),
  (20, 14, 'carrot', '2023-08-31', 2.28, 'no'),
  (21, 13, 'zucchini', '2023-09-21', 15.78, 'no'),
  (22, 1, 'tomato', '2023-08-30', 21.03, 'no'),
  (23, 5, 'lettuce', '2025-06-14', 16.83, 'no'),
  (24, 12, 'carrot', '2023-09-15', 9.44, 'no'),
  (25, 6, 'spinach', '2024-05-20', 21.19, 'no'),
  (26, 2, 'kale', '2024-08-22', 17.31, 'no'),
  (27, 18, 'carrot', '2023-06-10', 20.79, 'yes'),
  (28, 11, 'beans', '2024-07-16', 17.89, 'yes'),
  (29, 4, 'lettuce', '2023-06-14', 8.18, 'yes'),
  (30, 4, 'kale', '2025-07-08', 3.41, 'yes');

CREATE TABLE tool_loans (
  loan_id INTEGER PRIMARY KEY,
  tool TEXT NOT NULL,
  lender_id INTEGER NOT NULL,
  borrower_id INTEGER NOT NULL,
  due_on DATE NOT NULL,
  returned TEXT NOT NULL
);
INSERT INTO tool_loans VALUES
  (1, 'wheelbarrow', 2, 1, date('now','+5 days'), 'no'),
  (2, 'hoe', 3, 5, date('now','+6 days'), 'yes'),
  (3, 'spade', 6, 8, date('now','-30 days'), 'no'),
  (4, 'tiller', 1, 8, date('now','-5 days'), 'no'),
  (5, 'rake', 1, 6, date('now','-15 days'), 'yes'),
  (6, 'pruning shears', 1, 8, date('now','-19 days'), 'yes'),
  (7, 'hose', 5, 10, date('now','-3 days'), 'no'),
  (8, 'trowel', 1, 6, date('now','-6 days'), 'no'),
  (9, 'pitchfork', 5, 1, date('now','-3 days'), 'no'),
  (10, 'ladder', 4, 9, date('now'), 'yes'),
  (11, 'watering can', 2, 7, date('now','+13 days'), 'yes'),
  (12, 'loppers', 6, 1, date('now','-1 days'), 'no'),
  (13, 'hoe', 5, 4, date('now','-4 days'), 'no'),
  (14, 'spade', 6, 10, date('now','+1 days'), 'yes'),
  (15, 'seed drill', 6, 7, date('now','+6 days'), 'no'),
  (16, 'edger', 6, 2, date('now','-22 days'), 'yes'),
  (17, 'sprayer', 6, 7, date('now','-20 days'), 'no'),
  (18, 'rake', 4, 1, date('now','+3 days'), 'yes'),
  (19, 'mattock', 2, 3, date('now'), 'no'),
  (20, 'wheelbarrow', 6, 9, date('now','-6 days'), 'no');
