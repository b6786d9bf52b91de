-- A winery. Abbreviated names; declared keys; flags are Y/N.

CREATE TABLE vineyards (
  vyd_id INTEGER PRIMARY KEY,
  vyd_name TEXT NOT NULL,
  region TEXT,
  acres REAL,
  elev_ft INTEGER,
  organic_yn TEXT NOT NULL,
  planted_yr INTEGER
);
INSERT INTO vineyards VALUES
  (1, 'Stony Ridge', 'Sonoma', 48.1, 1270, 'Y', 2008),
  (2, 'Creekside', 'Sonoma', 56.5, 1000, 'Y', 2012),
  (3, 'Hawk Hill', 'Sonoma', 59.9, 1520, 'N', 1980),
  (4, 'Old Mission', 'Lodi', 19.5, 1810, 'N', 1973),
  (5, 'Red Bench', 'Sonoma', 26.1, 1790, 'Y', 1980),
  (6, 'Fog Hollow', 'Napa', 28.1, 1310, 'N', 1997),
  (7, 'Twin Oaks', 'Mendocino', 4.6, 1070, 'Y', 1963),
  (8, 'Quail Run', 'Napa', 29.7, 1250, 'N', 1978),
  (9, 'East Slope', 'Sonoma', 11.5, 680, 'N', 1965),
  (10, 'La Loma', 'Mendocino', 4.2, 1390, 'N', 1990),
  (11, 'Windmill', 'Mendocino', 14.1, 580, 'N', 1977),
  (12, 'Cold Spring', 'Lodi', 4.6, 110, 'N', 1999);

CREATE TABLE wines (
  wine_id INTEGER PRIMARY KEY,
  wine_name TEXT NOT NULL,
  varietal TEXT,
  vintage INTEGER,
  vyd_id INTEGER REFERENCES vineyards(vyd_id),
  alc_pct REAL,
  btl_price REAL,
  btl_cost REAL,
  qty_on_hand INTEGER,
  critic_score INTEGER
);
INSERT INTO wines VALUES
  (1, 'Estate Cabernet', 'Cabernet Sauvignon', 2018, 3, 14.0, 63, 20.86, 498, NULL),
  (2, 'Reserve Cabernet', 'Cabernet Sauvignon', 2019, 10, 11.8, 28, 13.68, 594, NULL),
  (3, 'Morning Fog', 'Chardonnay', 2021, 4, 15.1, 95, 46.69, 420, 94),
  (4, 'Founder''s Reserve', 'Merlot', 2019, 3, 12.4, 25, 8.73, 816, 93),
  (5, 'Old Vine Zin', 'Zinfandel', 2022, 6, 14.1, 40, 13.91, 732, 94),
  (6, 'Barrel Select', 'Pinot Noir', 2018, 7, 12.2, 78, 39.06, 300, 84),
  (7, 'Coastal White', 'Riesling', 2019, 12, 12.7, 16, 5.1, 100, NULL),
  (8, 'Night Harvest', 'Syrah', 2015, 9, 15.1, 21, 11.8, 0, 94),
  (9, 'Black Label', 'Cabernet Sauvignon', 2016, 1, 15.0, 60, 19.11, 36, 85),
  (10, 'Estate Pinot', 'Pinot Noir', 2018, 2, 15.4, 58, 30.1, 132, 97),
  (11, 'Summer Table', 'Riesling', 2019, 4, 12.5, 38, 18.9, 150, 97),
  (12, 'Heritage Red', 'Zinfandel', 2017, 11, 14.2, 57, 27.58, 366, 92),
  (13, 'Cellar Reserve Syrah', 'Syrah', 2016, 8, 14.7, 27, 9.5, 18, 90),
  (14, 'Golden Hour', 'Chardonnay', 2022, 1, 13.9, 71, 24.71, 318, 86),
  (15, 'First Press', 'Pinot Noir', 2022, 5, 11.9, 40, 15.72, 444, 87),
  (16, 'Ridge Line', 'Pinot Noir', 2015, 5, 13.2, 45, 23.56, 0, 90),
  (17, 'Hill Estate Merlot', 'Merlot', 2020, 3, 12.8, 72, 24.57, 24, NULL),
  (18, 'River Stone', 'Chardonnay', 2018, 12, 11.8, 41, 20.75, 468, 92);

CREATE TABLE customers (
  cust_no INTEGER PRIMARY KEY,
  cust_name TEXT NOT NULL,
  state TEXT,
  club_member_yn TEXT NOT NULL,
  parent_cust_no INTEGER REFERENCES customers(cust_no)
);
INSERT INTO customers VALUES
  (101, 'Vine Street Imports', 'WA', 'N', NULL),
  (102, 'Bistro Margaux', 'OR', 'Y', NULL),
  (103, 'Cork and Barrel', 'NY', 'Y', NULL),
  (104, 'Harbor Hotels', 'OR', 'N', NULL),
  (105, 'The Olive Room', 'OR', 'N', NULL),
  (106, 'Harbor Grill', 'CA', 'N', 104),
  (107, 'Northside Cellars', 'CA', 'N', NULL),
  (108, 'Harbor Rooftop Bar', 'NY', 'Y', 104),
  (109, 'Table Nine', 'TX', 'N', NULL),
  (110, 'Vine Street Shop', 'TX', 'N', 101),
  (111, 'Lakeview Inn', 'OR', 'Y', 104),
  (112, 'Pacific Provisions', 'WA', 'Y', NULL),
  (113, 'Osteria Nova', 'TX', 'Y', NULL),
  (114, 'Green Grocer', 'NV', 'Y', 112);

CREATE TABLE orders (
  ord_no INTEGER PRIMARY KEY,
  bill_to_cust INTEGER NOT NULL REFERENCES customers(cust_no),
  ship_to_cust INTEGER NOT NULL REFERENCES customers(cust_no),
  wine_id INTEGER NOT NULL REFERENCES wines(wine_id),
  qty INTEGER NOT NULL,
  amt REAL NOT NULL,
  ord_dt DATE NOT NULL,
  ship_dt DATE
);
INSERT INTO orders VALUES
  (5001, 104, 106, 11, 84, 4498.84, '2023-12-17', '2023-12-22'),
  (5002, 111, 111, 5, 78, 2091.44, '2022-05-25', NULL),
  (5003, 110, 110, 2, 114, 6808.27, '2022-05-11', '2022-05-19'),
  (5004, 106, 106, 12, 114, 3592.17, '2022-08-02', NULL),
  (5005, 110, 110, 6, 60, 1328.41, '2022-08-30', '2022-09-10'),
  (5006, 110, 110, 9, 120, 5721.16, '2022-05-16', '2022-05-22'),
  (5007, 106, 106, 9, 6, 160.57, '2022-09-29', '2022-10-05'),
  (5008, 101, 110, 6, 90, 5210.86, '2023-01-01', '2023-01-11'),
  (5009, 109, 109, 11, 60, 3471.51, '2022-07-01', '2022-07-07'),
  (5010, 112, 112, 4, 54, 2821.8, '2024-03-17', '2024-03-20'),
  (5011, 110, 110, 11, 78, 3751.88, '2023-03-28', '2023-04-06'),
  (5012, 109, 109, 12, 102, 5313.94, '2022-11-14', '2022-11-17'),
  (5013, 109, 109, 13, 30, 686.64, '2022-07-26', '2022-07-31'),
  (5014, 108, 108, 13, 78, 2838.84, '2023-05-23', '2023-05-31'),
  (5015, 110, 110, 1, 78, 1865.37, '2023-04-02', NULL),
  (5016, 114, 114, 3, 120, 5770.39, '2024-02-13', '2024-02-22'),
  (5017, 101, 101, 1, 84, 2176.03, '2023-01-26', '2023-02-02'),
  (5018, 104, 108, 7, 120, 6289.34, '2022-03-16', '2022-03-20'),
  (5019, 109, 109, 9, 90, 3834.16, '2024-03-16', NULL),
  (5020, 107, 107, 1, 96, 4268.77, '2022-12-31', '2023-01-06'),
  (5021, 105, 105, 3, 72, 2169.75, '2023-12-31', '2024-01-04'),
  (5022, 102, 102, 9, 78, 2100.41, '2023-02-06', '2023-02-14'),
  (5023, 104, 111, 14, 78, 2239.25, '2024-07-28', '2024-08-08'),
  (5024, 107, 107, 8, 96, 4130.33, '2023-04-23', '2023-05-02'),
  (5025, 104, 111, 10, 30, 747.21, '2023-08-07', '2023-08-13'),
  (5026, 103, 103, 11, 54, 1357.98, '2024-05-01', '2024-05-11'),
  (5027, 114, 114, 1, 72, 3877.54, '2024-01-01', '2024-01-02'),
  (5028, 111, 111, 13, 78, 1811.81, '2023-11-25', '2023-12-04'),
  (5029, 110, 110, 14, 84, 2476.05, '2024-09-19', '2024-09-28'),
  (5030, 113, 113, 12, 30, 1307.12, '2023-02-23', '2023-03-01');

CREATE TABLE tastings (
  tasting_id INTEGER PRIMARY KEY,
  party_name TEXT NOT NULL,
  tasting_dt DATE NOT NULL,
  guest_cnt INTEGER
);
INSERT INTO tastings VALUES
  (1, 'Adams', date('now','-7 days'), 4),
  (2, 'Baptiste', date('now','start of month','-1 month','+9 days'), 6),
  (3, 'Cho', date('now','start of month'), 6),
  (4, 'Duarte', date('now','start of month','-1 month'), 14),
  (5, 'Evans', date('now','start of month','-1 day'), 5),
  (6, 'Fischer', date('now','start of month','-1 month','-1 day'), 14),
  (7, 'Gill', date('now','start of month','-13 months'), 8),
  (8, 'Haddad', date('now','-22 days'), 12),
  (9, 'Irwin', date('now','-38 days'), 13),
  (10, 'Jensen', date('now','-67 days'), 2),
  (11, 'Kaur', date('now'), 10),
  (12, 'Lopez', date('now','-62 days'), 6),
  (13, 'Moreau', date('now','-46 days'), 4),
  (14, 'Ng', date('now','-56 days'), 9),
  (15, 'Ortiz', date('now','-46 days'), 7),
  (16, 'Price', date('now','-4 days'), 14);
