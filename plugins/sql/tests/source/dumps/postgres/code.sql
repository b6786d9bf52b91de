CREATE TABLE account (id serial PRIMARY KEY, name text, slug text, hash text DEFAULT md5('x'));
CREATE TABLE audit (what text);
CREATE TABLE filled (n int);
CREATE TABLE copied (name text, slug text);
CREATE TABLE quiet (name text);
CREATE FUNCTION log(text) RETURNS void AS 'INSERT INTO audit VALUES ($1)' LANGUAGE sql;
CREATE FUNCTION tidy() RETURNS trigger AS $$
BEGIN NEW.slug := lower(NEW.name); PERFORM log(NEW.name); RETURN NEW; END $$ LANGUAGE plpgsql;
CREATE TRIGGER tidy BEFORE INSERT ON account FOR EACH ROW EXECUTE FUNCTION tidy();
CREATE TRIGGER tidy BEFORE UPDATE ON quiet FOR EACH ROW EXECUTE FUNCTION tidy();
INSERT INTO account (name) VALUES ('Ann');
INSERT INTO quiet SELECT name FROM account;
INSERT INTO copied SELECT name, slug FROM account;
DO $$ BEGIN FOR i IN 1..3 LOOP INSERT INTO filled VALUES (i); END LOOP; END $$;
-- ask: SELECT id, name FROM account
-- ask: SELECT * FROM quiet
-- script refuses: SELECT slug FROM account
-- script refuses: SELECT count(*) FROM account WHERE hash IS NULL
-- script refuses: SELECT count(*) FROM audit
-- script refuses: SELECT slug FROM copied
-- script refuses: SELECT name FROM quiet WHERE EXISTS (SELECT 1 FROM filled)
