CREATE TABLE notes (id serial PRIMARY KEY, body jsonb, ends timestamptz);
WITH given(body) AS (VALUES ('{"a": "x", "b": {"c d": 1.50}}'), ('{"a": true}'), ('{"a": null}'), ('{"a": 7}'))
INSERT INTO notes (body, ends) SELECT body::jsonb, '9999-12-31 23:59:59+00' FROM given;
CREATE VIEW fields AS SELECT id, body ->> 'a' AS a, body -> 'b' ->> 'c d' AS c FROM notes;
-- ask: SELECT id, a FROM fields WHERE a IS NOT NULL ORDER BY id
-- ask: SELECT id FROM fields WHERE a = '7' OR c = '1.50' ORDER BY id
-- ask: SELECT count(*) FROM notes WHERE ends > '9999-12-31 12:00:00'
