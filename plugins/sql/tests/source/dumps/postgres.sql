-- PostgreSQL database dump
\restrict k1
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA sales;
ALTER SCHEMA sales OWNER TO owner;
CREATE DOMAIN public.cents AS integer
	CONSTRAINT cents_check CHECK ((VALUE >= 0));
ALTER DOMAIN public.cents OWNER TO owner;
CREATE TYPE public.mood AS ENUM (
    'calm',
    'it''s fine',
    'wild'
);
ALTER TYPE public.mood OWNER TO owner;
CREATE FUNCTION public.one() RETURNS integer
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT 1;
END;
ALTER FUNCTION public.one() OWNER TO owner;
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
CREATE TABLE ghost (x int); RETURN NEW; END $$;
ALTER FUNCTION public.touch() OWNER TO owner;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.customers (
    id integer NOT NULL,
    "fullName" text NOT NULL,
    mood public.mood,
    vip boolean DEFAULT false,
    tier character varying(9),
    tags text[],
    photo bytea,
    seen timestamp with time zone,
    CONSTRAINT customers_tier_check CHECK (((tier)::text = ANY ((ARRAY['gold'::character varying, 'tin'::character varying])::text[])))
);
ALTER TABLE public.customers OWNER TO owner;
COMMENT ON TABLE public.customers IS 'People who buy';
COMMENT ON COLUMN public.customers.mood IS 'How they feel';
CREATE SEQUENCE public.customers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER TABLE public.customers_id_seq OWNER TO owner;
ALTER SEQUENCE public.customers_id_seq OWNED BY public.customers.id;
CREATE TABLE public.orders (
    id integer NOT NULL,
    note text
);
ALTER TABLE public.orders OWNER TO owner;
ALTER TABLE public.orders ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.orders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sales.orders (
    id integer NOT NULL,
    day date NOT NULL,
    customer_id integer,
    price numeric(8,2),
    fee public.cents,
    twice numeric GENERATED ALWAYS AS ((price * (2)::numeric)) STORED
)
PARTITION BY RANGE (day);
ALTER TABLE sales.orders OWNER TO owner;
CREATE VIEW public.spending AS
 SELECT c."fullName",
    sum(o.price) AS spent,
    ((sum((o.fee)::integer))::numeric / (8)::numeric) AS share
   FROM (public.customers c
     JOIN sales.orders o ON ((o.customer_id = c.id)))
  WHERE (((c.tier)::text = 'gold'::text) AND (c."fullName" ~~ 'A%'::text))
  GROUP BY c."fullName";
ALTER TABLE public.spending OWNER TO owner;
COMMENT ON COLUMN public.spending.spent IS 'In euros';
CREATE TABLE sales.lines (
    order_id integer,
    day date,
    item text
);
ALTER TABLE sales.lines OWNER TO owner;
CREATE MATERIALIZED VIEW sales.months AS
 SELECT date_trunc('month'::text, (orders.day)::timestamp with time zone) AS month,
    count(*) AS count
   FROM sales.orders
  GROUP BY (date_trunc('month'::text, (orders.day)::timestamp with time zone))
  WITH NO DATA;
ALTER TABLE sales.months OWNER TO owner;
CREATE TABLE sales.orders_2024 (
    id integer NOT NULL,
    day date NOT NULL,
    customer_id integer,
    price numeric(8,2),
    fee public.cents,
    twice numeric GENERATED ALWAYS AS ((price * (2)::numeric)) STORED
);
ALTER TABLE sales.orders_2024 OWNER TO owner;
ALTER TABLE ONLY sales.orders ATTACH PARTITION sales.orders_2024 FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
ALTER TABLE ONLY public.customers ALTER COLUMN id SET DEFAULT nextval('public.customers_id_seq'::regclass);
COPY public.customers (id, "fullName", mood, vip, tier, tags, photo, seen) FROM stdin;
1	Ann O'Hara\\;	calm	t	gold	{a,b}	\\x00ff	2024-03-01 10:00:00+00
2	Bo\tŁódź	\N	f	\N	\N	\N	\N
\.
COPY public.orders (id, note) FROM stdin;
\.
COPY sales.lines (order_id, day, item) FROM stdin;
1	2024-02-03	Teapot
\.
COPY sales.orders_2024 (id, day, customer_id, price, fee) FROM stdin;
1	2024-02-03	1	10.00	5
2	2024-02-04	1	5.00	7
\.
SELECT pg_catalog.setval('public.customers_id_seq', 2, true);
SELECT pg_catalog.setval('public.orders_id_seq', 1, false);
ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sales.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id, day);
ALTER TABLE ONLY sales.orders_2024
    ADD CONSTRAINT orders_2024_pkey PRIMARY KEY (id, day);
CREATE INDEX customers_lower_idx ON public.customers USING btree (lower("fullName"));
ALTER INDEX sales.orders_pkey ATTACH PARTITION sales.orders_2024_pkey;
CREATE TRIGGER touch BEFORE DELETE ON public.orders FOR EACH ROW EXECUTE FUNCTION public.touch();
ALTER TABLE ONLY sales.lines
    ADD CONSTRAINT lines_order_id_day_fkey FOREIGN KEY (order_id, day) REFERENCES sales.orders(id, day);
ALTER TABLE sales.orders
    ADD CONSTRAINT orders_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);
ALTER TABLE public.orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY p ON public.orders USING (true);
GRANT SELECT ON TABLE public.customers TO PUBLIC;
REFRESH MATERIALIZED VIEW sales.months;
-- PostgreSQL database dump complete
\unrestrict k1
