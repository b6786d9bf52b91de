//! The words that need quotes to be names.

use super::Dialect;

/// The words that SQLite does not take as a bare name everywhere. The others add to them.
const EVERYWHERE: &str = "\
    add all alter analyze and as asc autoincrement between by case cast check collate column \
    commit constraint create cross current_date current_time current_timestamp default \
    deferrable delete desc distinct do drop else end escape except exists false for foreign from \
    full group having if in index indexed inner insert intersect into is isnull join left like \
    limit natural not nothing notnull null offset on or order outer primary raise references \
    returning right select set table then to transaction true union unique update using values \
    when where window with";
const IN_POSTGRES: &str = "\
    analyse any array asymmetric authorization binary both collation concurrently \
    current_catalog current_role current_schema current_user fetch freeze grant ilike initially \
    lateral leading localtime localtimestamp only overlaps placing session_user similar some \
    symmetric system_user tablesample trailing user variadic verbose";
/// MySQL 8's, and MariaDB's.
const IN_MYSQL: &str = "\
    accessible asensitive before bigint binary blob both call cascade change char character \
    condition continue convert cube cume_dist current_role current_user cursor database databases \
    day_hour day_microsecond day_minute day_second dec decimal declare delayed delete_domain_id \
    dense_rank describe deterministic distinctrow div do_domain_ids double dual each elseif empty \
    enclosed escaped exit explain external fetch first_value float float4 float8 force fulltext \
    function generated get grant grouping groups high_priority hour_microsecond hour_minute hour_second if \
    ignore ignore_domain_ids infile inout insensitive int int1 int2 int3 int4 int8 integer \
    interval io_after_gtids io_before_gtids iterate json_table key keys kill lag last_value \
    lateral lead leading leave library linear lines load localtime localtimestamp lock long \
    longblob longtext loop low_priority manual master_bind master_demote_to_replica master_demote_to_slave \
    master_ssl_verify_server_cert match maxvalue mediumblob mediumint mediumtext middleint \
    minute_microsecond minute_second mod modifies no_write_to_binlog nth_value ntile numeric of \
    optimize optimizer_costs option optionally out outfile over page_checksum parallel \
    parse_vcol_expr partition percent_rank portion precision procedure purge qualify range rank \
    read read_write reads real recursive ref_system_id regexp release rename repeat replace \
    require resignal restrict return revoke rlike row row_number rows schema schemas \
    second_microsecond sensitive separator show signal smallint spatial specific sql \
    sql_big_result sql_buffer_result sql_cache sql_calc_found_rows sql_no_cache sql_small_result \
    sqlexception sqlstate sqlwarning ssl starting stats_auto_recalc stats_persistent \
    stats_sample_pages stored straight_join system tablesample terminated tinyblob tinyint \
    tinytext trailing trigger undo unlock unsigned usage use utc_date utc_time utc_timestamp \
    varbinary varchar varcharacter varying virtual while write xor year_month zerofill";
/// Names that the servers take bare, but the parser behind the check reads as syntax.
const IN_THE_CHECK: &str = "any interval some top trim unnest";

pub(super) fn is_reserved(dialect: Dialect, name: &str) -> bool {
    let lists: &[&str] = match dialect {
        Dialect::Sqlite => &[EVERYWHERE],
        Dialect::Postgres => &[EVERYWHERE, IN_POSTGRES, IN_THE_CHECK],
        Dialect::Mysql => &[EVERYWHERE, IN_MYSQL, IN_THE_CHECK],
    };
    lists.iter().flat_map(|list| list.split(' ')).any(|word| word.eq_ignore_ascii_case(name))
}
