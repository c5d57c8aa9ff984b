import type { Span } from '../../syntax/language';
import { indexAt, type Outline, type Unit } from '../../syntax/outline';
import { hashName } from '../../syntax/scanner';
import { parseUnit, type ParsedUnit, type Write } from '../../syntax/script/parse';
import type { Source } from '../../syntax/source';

/** A few searches are quicker than an index of every name in the file. */
const SEARCHES_BEFORE_INDEX = 64;

/** Finds the units of a script that matter to a name, so that only those are parsed. */
export class Units {
  private readonly parsed = new Map<Unit, ParsedUnit>();
  private readonly written = new Map<string, readonly Write[]>();
  private readonly methods = new Map<string, boolean>();
  private index?: Map<number, Unit[]>;
  private searches = 0;

  constructor(
    private readonly source: Source,
    private readonly outline: Outline,
  ) {}

  indexOf({ start }: Span): number {
    return indexAt(this.outline.units, start);
  }

  parse(unit: Unit): ParsedUnit {
    if (!this.parsed.has(unit)) {
      const next = this.outline.units.at(this.indexOf(unit) + 1);
      const open = next ? next.member : unit.member && !this.textOf(unit).trimEnd().endsWith('}');
      this.parsed.set(unit, parseUnit(this.source, unit, open));
    }
    return this.parsed.get(unit)!;
  }

  /** The units of the members of a class that this unit opens. */
  membersAfter(header: Unit): Unit[] {
    const { units } = this.outline;
    const first = this.indexOf(header) + 1;
    let end = first;
    while (units.at(end)?.member) end++;
    return units.slice(first, end);
  }

  /** The unit that opens a member's class. */
  headerOf(member: Unit): Unit {
    const { units } = this.outline;
    let index = this.indexOf(member);
    while (index > 0 && units[index].member) index--;
    return units[index];
  }

  mentioning(name: string): readonly Unit[] {
    const hash = hashName(name.replace(/^\./, ''));
    const { units } = this.outline;
    if (!this.index && this.searches++ < SEARCHES_BEFORE_INDEX)
      return units.filter(({ names }) => names.includes(hash));
    if (!this.index) {
      this.index = new Map();
      for (const unit of units)
        for (const each of unit.names) {
          const found = this.index.get(each);
          if (!found) this.index.set(each, [unit]);
          else if (found[found.length - 1] !== unit) found.push(unit);
        }
    }
    return this.index.get(hash) ?? [];
  }

  /** The units outside classes that may declare a name. */
  declaring(name: string): Unit[] {
    const hash = hashName(name);
    const word = wordPattern(name);
    const afterKeyword = new RegExp(
      `${word}(?<=\\b(?:class|enum|namespace|module|let|var|const|function\\s*\\*?)\\s+${word})`,
    );
    const inList = new RegExp(`${word}\\s*(?:[,;}\\]]|=[^=>]|/[/*]|$)`, 'm');
    return this.mentioning(name).filter((unit) => {
      if (unit.member) return false;
      const text = this.textOf(unit);
      return (
        unit.declares.includes(hash) ||
        afterKeyword.test(text) ||
        (/\b(?:const|let|var)\s*[[{]|\bvar\b/.test(text) && inList.test(text))
      );
    });
  }

  writes(name: string, within?: Span): readonly Write[] {
    if (within) return this.parse(this.outline.units[this.indexOf(within)]).writes(name);
    if (!this.written.has(name)) {
      // A name that is called, or whose member is taken, is not a target there.
      const word = wordPattern(name.replace(/^\./, ''));
      const target = new RegExp(
        `${word}(?!\\s*[(.[;*<>&|^%+-](?![-+*<>&|]*=[^=]|(?<=\\+)\\+|(?<=-)-))|(?:\\+\\+|--|delete)[\\s\\w.(]*${word}`,
      );
      const units = this.mentioning(name).filter((unit) => target.test(this.textOf(unit)));
      this.written.set(
        name,
        units.flatMap((unit) => this.parse(unit).writes(name)),
      );
    }
    return this.written.get(name)!;
  }

  definesMethod(name: string): boolean {
    if (!this.methods.has(name)) {
      const definition = new RegExp(
        `(?<!\\.)${wordPattern(name)}\\s*(?:\\([^;{}]{0,400}\\)\\s*[:{]|:\\s*(?:function\\b|\\(|\\w+\\s*=>))|${wordPattern(name)}\\s*=[^=]`,
      );
      this.methods.set(
        name,
        this.mentioning(name).some((unit) => definition.test(this.textOf(unit))),
      );
    }
    return this.methods.get(name)!;
  }

  private textOf({ start, end }: Span): string {
    return this.source.text.slice(start, end);
  }
}

function wordPattern(name: string): string {
  return `(?<![\\w$])${name.replace(/[^\w]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)}(?![\\w$])`;
}
