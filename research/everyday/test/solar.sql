-- A solar installer. Some abbreviated names; no declared keys; flags are 1/0.

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  city TEXT,
  lead_source TEXT
);
INSERT INTO customers VALUES
  (1, 'Nora Whitfield', 'Mesa', 'trade show'),
  (2, 'Desert Bloom LLC', 'Flagstaff', 'website'),
  (3, 'Hector Ruiz', 'Phoenix', 'door to door'),
  (4, 'Amy Sandoval', 'Tempe', 'website'),
  (5, 'Mesa Storage LLC', 'Flagstaff', 'trade show'),
  (6, 'Ken Yazzie', 'Flagstaff', NULL),
  (7, 'Lois Grant', 'Tempe', NULL),
  (8, 'Canyon Dental', 'Tempe', 'referral'),
  (9, 'Phil Ward', 'Flagstaff', 'referral'),
  (10, 'Tess Boone', 'Tempe', 'door to door'),
  (11, 'Red Rock Farms LLC', 'Tucson', 'website'),
  (12, 'Uma Iyer', 'Flagstaff', 'referral'),
  (13, 'Vic Moreno', 'Phoenix', 'door to door'),
  (14, 'Wanda Lee', 'Flagstaff', 'referral'),
  (15, 'Saguaro School', 'Tucson', NULL),
  (16, 'Zed Carson', 'Mesa', 'trade show');

CREATE TABLE employees (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  hire_date DATE,
  is_certified INTEGER NOT NULL,
  manager_id INTEGER
);
INSERT INTO employees VALUES
  (1, 'Carla Mendez', '2014-04-23', 0, NULL),
  (2, 'Drew Olson', '2017-06-02', 1, 1),
  (3, 'Ben Tso', '2017-05-24', 1, 1),
  (4, 'Fiona Clark', '2021-05-27', 1, 2),
  (5, 'Gabe Ortiz', '2014-10-26', 0, 2),
  (6, 'Holly Nash', '2017-11-14', 1, 3),
  (7, 'Isaac Bell', '2021-02-07', 1, 3),
  (8, 'Jo Ramos', '2018-10-31', 1, 3),
  (9, 'Kurt Engel', '2015-02-05', 0, 2),
  (10, 'Lana Pope', '2018-11-09', 0, 1),
  (11, 'Manny Soto', '2019-03-20', 1, 3),
  (12, 'Nick Dale', '2017-07-31', 1, 3);

CREATE TABLE installations (
  id INTEGER PRIMARY KEY,
  site_name TEXT NOT NULL,
  customer_id INTEGER NOT NULL,
  sold_by INTEGER,
  installed_by INTEGER,
  panel_qty INTEGER,
  sys_kw REAL,
  inverter_brand TEXT,
  roof_type TEXT,
  has_battery INTEGER NOT NULL,
  price INTEGER,
  rebate INTEGER,
  est_annual_kwh INTEGER,
  install_date DATE,
  inspected_on DATE
);
INSERT INTO installations VALUES
  (1, 'Alder Street', 2, 5, 11, 25, 10.0, 'Tesla', 'flat', 0, 24800, 1500, 15640, '2024-07-19', '2024-08-14'),
  (2, 'Baseline Road', 11, 2, 3, 14, 5.6, 'Fronius', 'tile', 0, 17690, 750, 9973, '2024-07-11', '2024-07-24'),
  (3, 'Cactus Court', 14, 4, 11, 30, 12.0, 'Fronius', 'tile', 0, 38520, 1750, 20676, '2023-06-02', '2023-06-15'),
  (4, 'Dove Lane', 10, 5, 3, 16, 6.4, 'Enphase', 'tile', 1, 28580, 3000, 10732, '2025-03-11', '2025-03-15'),
  (5, 'Echo Canyon', 15, 4, 11, 20, 8.0, 'Fronius', 'flat', 0, 24400, 1250, 12640, '2024-05-27', '2024-06-20'),
  (6, 'Foothill Drive', 7, 2, 5, 36, 14.4, 'SMA', 'tile', 0, 43200, 1250, 21888, '2023-03-14', '2023-03-28'),
  (7, 'Granite Way', 16, 4, 6, 16, 6.4, 'Tesla', 'metal', 0, 19710, 1000, 11360, '2024-04-25', '2024-05-15'),
  (8, 'Hohokam Plaza', 2, 5, 8, 36, 14.4, 'SolarEdge', 'flat', 0, 40600, 2250, 23716, '2024-03-21', NULL),
  (9, 'Ironwood Trail', 12, 9, 7, 12, 4.8, 'Enphase', 'flat', 0, 13340, 0, 7416, '2023-12-31', NULL),
  (10, 'Juniper Ridge', 4, 3, 6, 24, 9.6, 'SMA', 'metal', 0, 28030, 2750, 14582, '2024-06-11', '2024-07-10'),
  (11, 'Kiva Circle', 13, 4, 11, 14, 5.6, 'SolarEdge', 'flat', 1, 24680, 1500, 9738, '2024-01-09', NULL),
  (12, 'Lantana Place', 6, 4, 8, 24, 9.6, 'SMA', 'metal', 1, 39810, 1000, 15312, '2022-05-09', '2022-05-30'),
  (13, 'Mesquite Barn', 13, 5, 8, 28, 11.2, 'SolarEdge', 'shingle', 0, 30570, 250, 19376, '2024-12-31', '2025-01-19'),
  (14, 'Nopal Avenue', 1, 9, 7, 40, 16.0, 'SMA', 'metal', 0, 40160, 0, 28576, '2025-01-01', NULL),
  (15, 'Ocotillo Road', 11, 4, 3, 32, 12.8, 'Tesla', 'flat', 0, 38780, 2500, 22937, '2024-07-25', '2024-08-16'),
  (16, 'Palo Verde', 16, 9, 11, 22, 8.8, 'Fronius', 'tile', 1, 32230, 500, 15021, '2024-01-07', NULL),
  (17, 'Quartz Hill', 8, 5, 6, 25, 10.0, 'Tesla', 'flat', 1, 38400, 2500, 16170, '2024-03-06', '2024-03-17'),
  (18, 'Rio Vista', 16, 4, 6, 18, 7.2, 'SMA', 'flat', 1, 29520, 2250, 12528, '2024-01-16', '2024-02-05'),
  (19, 'Sage Loop', 9, 4, 7, 36, 14.4, 'SolarEdge', 'tile', 1, 47730, 1750, 23097, '2024-01-21', '2024-02-04'),
  (20, 'Tumbleweed Yard', 5, 3, 6, 32, 12.8, 'Fronius', 'tile', 0, 35960, 750, 21286, '2024-02-25', '2024-03-02'),
  (21, 'Union Depot', 9, 3, 5, 46, 18.4, 'Tesla', 'tile', 1, 64930, 2750, 30304, '2024-01-01', NULL),
  (22, 'Valley View', 16, 2, 6, 38, 15.2, 'Enphase', 'tile', 0, 44680, 750, 24730, '2024-07-22', '2024-08-11'),
  (23, 'Willow Bend', 13, 4, 7, 18, 7.2, 'Tesla', 'tile', 0, 21670, 3000, 10900, '2022-10-21', '2022-10-29'),
  (24, 'Yucca Flats', 3, 9, 11, 25, 10.0, 'SolarEdge', 'tile', 0, 27400, 750, 15630, '2024-02-19', '2024-03-17');

CREATE TABLE service_tickets (
  id INTEGER PRIMARY KEY,
  installation_id INTEGER NOT NULL,
  subject TEXT NOT NULL,
  priority TEXT,
  created_at DATETIME NOT NULL,
  closed_at DATETIME
);
INSERT INTO service_tickets VALUES
  (1, 21, 'Inverter fault code', 'low', datetime('now','-26 days'), NULL),
  (2, 15, 'Cracked panel', 'urgent', datetime('now','-19 days'), datetime('now','-19 days','+8 hours')),
  (3, 9, 'Low output', 'high', datetime('now','-14 days'), datetime('now','-14 days','+12 hours')),
  (4, 18, 'Replace inverter', 'high', datetime('now','-45 days'), datetime('now','-45 days','+13 hours')),
  (5, 24, 'Roof leak near mount', 'high', datetime('now','-68 days'), datetime('now','-68 days','+22 hours')),
  (6, 21, 'App shows no data', 'normal', datetime('now','-75 days'), datetime('now','-75 days','+15 hours')),
  (7, 22, 'Battery not charging', 'low', datetime('now','-18 days'), datetime('now','-18 days','+15 hours')),
  (8, 4, 'Noisy inverter fan', 'urgent', datetime('now','-4 days'), NULL),
  (9, 22, 'Bird nest under array', 'urgent', datetime('now','-1 days'), NULL),
  (10, 2, 'Breaker trips', 'high', datetime('now','-69 days'), datetime('now','-69 days','+17 hours')),
  (11, 24, 'Loose conduit', 'low', datetime('now','-6 days'), NULL),
  (12, 14, 'Meter mismatch', 'normal', datetime('now','-53 days'), NULL),
  (13, 10, 'Hail damage', 'urgent', datetime('now','-70 days'), datetime('now','-70 days','+19 hours')),
  (14, 13, 'Wi-Fi gateway offline', 'high', datetime('now','-78 days'), datetime('now','-78 days','+6 hours')),
  (15, 22, 'Panel cleaning', 'urgent', datetime('now','-51 days'), datetime('now','-51 days','+8 hours')),
  (16, 12, 'Shade from new tree', 'high', datetime('now','-27 days'), NULL),
  (17, 12, 'Firmware update', 'urgent', datetime('now','-2 days'), NULL),
  (18, 17, 'Squirrel damage', 'high', datetime('now','-41 days'), datetime('now','-41 days','+12 hours')),
  (19, 16, 'Ground fault alarm', 'urgent', datetime('now','-8 days'), NULL),
  (20, 12, 'Billing question', 'low', datetime('now','-7 days'), datetime('now','-7 days','+5 hours'));
