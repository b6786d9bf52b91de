// A query's rows, of which only as many are fetched as are asked for.

import type { Namebound, Rows, Source } from "namebound";

const FIRST_ROWS = 1000;
/** A tab can hold this many values, and turn them into one text. */
const MOST_CELLS = 5_000_000;
/** For more rows of a query that has already given its first. */
const LONG_SECONDS = 60;

export class Query {
  /** Unknown until all rows are here, or have been counted. */
  total?: number;

  private constructor(
    private readonly engine: Namebound,
    private readonly source: Source,
    readonly sql: string,
    public result: Rows,
  ) {
    if (!result.truncated) this.total = result.rows.length;
  }

  static async run(
    engine: Namebound,
    source: Source,
    sql: string,
    signal: AbortSignal,
  ): Promise<Query> {
    return new Query(
      engine,
      source,
      sql,
      await engine.run(source, sql, { signal, rows: FIRST_ROWS }),
    );
  }

  async count(signal: AbortSignal): Promise<void> {
    const inner = this.sql.replace(/;[\s;]*(--[^\n]*(\n\s*|$))*$/, "");
    const counted = `SELECT count(*) FROM (\n${inner}\n)`;
    const { rows } = await this.engine.run(this.source, counted, { signal });
    this.total = Number(rows[0]?.[0]);
  }

  /** Makes sure that `result` has so many rows, or all that there are. */
  async fetch(wanted: number, signal: AbortSignal): Promise<void> {
    const { columns, rows, truncated } = this.result;
    if (!truncated || wanted <= rows.length) return;
    const most = Math.floor(MOST_CELLS / columns.length);
    const isTooMany = (): boolean => Math.min(wanted, this.total ?? 0) > most;
    if (!isTooMany()) {
      const limit = Math.min(most, Math.max(wanted, 10 * rows.length));
      const options = { signal, rows: limit, seconds: LONG_SECONDS };
      this.result = await this.engine.run(this.source, this.sql, options);
      if (!this.result.truncated) this.total = this.result.rows.length;
    }
    if (this.result.truncated && wanted > this.result.rows.length) {
      const room = `${most.toLocaleString("en")} rows`;
      throw new Error(`a browser tab has room for ${room} of this result; narrow the query`);
    }
  }
}
