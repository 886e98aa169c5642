type Value = number | string | boolean | null | undefined;

const isNumber = 255;

/** One field of all the rows. Whatever is not a number has one of few values, so a row holds only a code for it. */
class PackedColumn {
  private numbers: Float64Array | undefined;
  /** The value's index in `others`, or `isNumber`. A row that was never set has 0. */
  private readonly codes: Uint8Array;
  private readonly others: Value[] = [undefined];

  constructor(length: number) {
    this.codes = new Uint8Array(length);
  }

  set(index: number, value: Value): void {
    if (typeof value === "number") {
      this.numbers ??= new Float64Array(this.codes.length);
      this.numbers[index] = value;
      this.codes[index] = isNumber;
      return;
    }
    const known = this.others.indexOf(value);
    const code = known < 0 ? this.others.push(value) - 1 : known;
    if (code >= isNumber) throw new RangeError("A packed field has too many values that are not numbers.");
    this.codes[index] = code;
  }

  at(index: number): Value {
    const code = this.codes[index] as number;
    return code === isNumber ? this.numbers?.[index] : this.others[code];
  }
}

/** Flat rows, held by field. An object for each row would take several times the memory. */
export class PackedRows<Row extends Record<keyof Row, Value>> {
  private readonly columns = new Map<keyof Row, PackedColumn>();

  constructor(private readonly length: number) {}

  set(index: number, row: Row): void {
    for (const field in row) {
      const column = this.columns.get(field) ?? this.addColumn(field);
      column.set(index, row[field]);
    }
  }

  private addColumn(field: keyof Row): PackedColumn {
    const column = new PackedColumn(this.length);
    this.columns.set(field, column);
    return column;
  }

  at<Field extends keyof Row>(index: number, field: Field): Row[Field] {
    return this.columns.get(field)?.at(index) as Row[Field];
  }
}
