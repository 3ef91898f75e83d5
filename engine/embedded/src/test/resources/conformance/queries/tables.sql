CREATE TEMPORARY VIEW staff (id, name, team, pay, hired, boss) AS VALUES
  (1, 'Ada', 10, 5200.50, DATE '2019-03-01', NULL),
  (2, 'Bo', 10, 4100.00, DATE '2021-07-15', 1),
  (3, 'Cy', 20, 4100.00, DATE '2020-01-20', 1),
  (4, 'Di', 20, NULL, DATE '2023-11-05', 3),
  (5, 'Ed', NULL, 3000.25, DATE '2022-02-28', 3),
  (6, 'Flo', 40, 6100.00, DATE '2018-09-09', NULL);

CREATE TEMPORARY VIEW teams (team, title, city) AS VALUES
  (10, 'risk', 'Oslo'), (20, 'ops', 'Lima'), (30, 'legal', 'Oslo'), (NULL, 'none', NULL);

CREATE TEMPORARY VIEW sales (region, item, qty, ts) AS VALUES
  ('north', 'tea', 3, TIMESTAMP '2025-03-03 10:01:00'),
  ('north', 'rice', 5, TIMESTAMP '2025-03-03 10:04:00'),
  ('north', 'tea', 3, TIMESTAMP '2025-03-03 10:12:00'),
  ('south', 'tea', 0, TIMESTAMP '2025-03-03 10:06:00'),
  ('south', 'salt', NULL, TIMESTAMP '2025-03-03 10:31:00'),
  (NULL, 'rice', 7, TIMESTAMP '2025-03-03 10:02:00');

CREATE TEMPORARY VIEW baskets (id, items, prices, owner, lines, doc) AS VALUES
  (1, array('tea', 'rice'), map('tea', 2, 'rice', 4), named_struct('name', 'Ada', 'home', named_struct('zip', 11)),
    array(named_struct('sku', 'a', 'n', 1), named_struct('sku', 'b', 'n', 2)), '{"a": 1, "b": {"c": "x"}}'),
  (2, array(), map(), named_struct('name', 'Bo', 'home', NULL), array(), '{"a": null}'),
  (3, NULL, NULL, NULL, NULL, NULL);
