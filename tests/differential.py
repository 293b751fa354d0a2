"""Runs seeded random steps on random tables in Fanfold and in DuckDB, and compares.

usage: differential.py FANFOLD [CASES]

Each case runs with ample memory and with so little that everything spills. The
two must write the same bytes, and DuckDB must give the same rows in the same order.
"""

import csv
import io
import json
import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb

SQL_TYPES = {
    "text": "VARCHAR",
    "integer": "BIGINT",
    "decimal": "DECIMAL(18, 3)",
    "date": "DATE",
}
WORDS = ["a", "ab", "B", "é", "東", "a b", "x" * 14, "x" * 14 + "y", "x" * 300]
WORDS += ["00A", "É"]


class Case:
    """Each query keeps a column `ord`, the place that Fanfold promises its row."""

    def __init__(self, seed, folder):
        self.random = random.Random(seed)
        self.folder = folder
        self.database = duckdb.connect(config={"threads": 1})
        self.arguments = []
        self.steps = []
        self.made = 0
        self.has_heavy_key = seed % 3 == 0
        self.columns = {"k": "integer", "t": "text", "d": "decimal", "day": "date"}
        rows = self.random.choice([0, 1, 30, 300, 3000])
        self.mapping = self.table("main", self.columns, rows)
        self.query = "SELECT * FROM main"
        kinds = [self.filter, self.compute, self.sort, self.distinct, self.aggregate]
        kinds += [self.join, self.join, self.window, self.window]
        kinds += [self.pivot, self.unpivot, self.compare]
        for _ in range(self.random.randint(1, 4)):
            self.random.choice(kinds)()
        if seed % 4 == 1:
            self.pivot(finds_columns=True)
        # The same steps, spread over a table and two results of it.
        self.cuts = sorted(self.random.randint(0, len(self.steps)) for _ in range(2))

    def value(self, column_type, is_key=False):
        pick = self.random
        if is_key and self.has_heavy_key and pick.random() < 0.8:
            return 7
        if pick.random() < 0.1:
            return None
        if column_type == "text":
            return pick.choice(WORDS)
        if column_type == "integer":
            return pick.randint(-20, pick.choice([20, 2000]))
        if column_type == "decimal":
            return Decimal(pick.randint(-300, 300)).scaleb(-pick.randint(0, 3))
        return date(2023, 12, 1) + timedelta(pick.randint(0, 100))

    def table(self, name, columns, rows):
        path = self.folder / f"{name}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            out = csv.writer(file)
            out.writerow(["ord", *columns])
            for number in range(rows):
                values = [self.value(of, key == "k") for key, of in columns.items()]
                out.writerow([number, *values])
        types = {"ord": "BIGINT"} | {key: SQL_TYPES[of] for key, of in columns.items()}
        self.database.execute(
            f"CREATE TABLE {name} AS FROM read_csv('{path}', header = true,"
            f" auto_detect = false, columns = {types})"
        )
        fields = [{"name": key, "type": of} for key, of in columns.items()]
        fields.append({"name": "ord", "skip": True})
        return {
            "version": 1,
            "input": {"delimiter": ",", "header": True},
            "records": [{"name": "row", "fields": fields}],
        }

    def new_name(self):
        self.made += 1
        return f"c{self.made}"

    def some_columns(self):
        count = self.random.randint(1, min(2, len(self.columns)))
        return self.random.sample(list(self.columns), count)

    def literal(self, column_type):
        value = self.value(column_type)
        if value is None:
            return self.literal(column_type)
        return {"text": f"'{value}'", "date": f"DATE '{value}'"}.get(
            column_type, f"({value:f})" if column_type == "decimal" else f"({value})"
        )

    def expression(self, of, depth=2):
        pick = self.random

        def inner(column_type=of):
            return self.expression(column_type, depth - 1)

        names = [name for name, own in self.columns.items() if own == of]
        if depth <= 0:
            is_column = names and pick.random() < 0.8
            return pick.choice(names) if is_column else self.literal(of)
        forms = {
            "text": [
                lambda: f"({inner()} || {inner()})",
                lambda: f"upper({inner()})",
                lambda: f"left({inner()}, {pick.randint(1, 4)})",
                lambda: f"replace({inner()}, 'a', 'zz')",
            ],
            "integer": [
                lambda: f"({inner()} {pick.choice('+-')} {inner()})",
                lambda: f"({inner()} % {pick.randint(1, 9)})",
                lambda: f"length({inner('text')})",
                lambda: f"({inner('date')} - {inner('date')})",
                lambda: f"month({inner('date')})",
                lambda: f"CAST({inner('decimal')} AS bigint)",
            ],
            "decimal": [
                lambda: f"({inner()} {pick.choice('+-')} {inner()})",
                lambda: f"round({inner()} * {self.literal('decimal')}, 2)",
                lambda: f"abs({inner()})",
                lambda: f"floor({inner()})",
            ],
            "date": [
                lambda: f"({inner()} + {pick.randint(0, 400)})",
                lambda: f"last_day({inner()})",
            ],
        }[of] + [
            lambda: f"coalesce({inner()}, {inner()})",
            lambda: f"nullif({inner()}, {inner()})",
            lambda: f"greatest({inner()}, {inner()})",
            lambda: f"CASE WHEN {self.condition(depth - 1)} THEN {inner()} END",
        ]
        return pick.choice(forms)()

    def condition(self, depth=2):
        pick = self.random
        of = pick.choice(list(SQL_TYPES))
        no = pick.choice(["", "NOT "])
        one, other = (self.expression(of, depth - 1) for _ in range(2))
        pattern = pick.choice(["a%", "%b", "_", "%x_"])
        forms = [
            lambda: f"{one} {pick.choice(['=', '<>', '<', '>='])} {other}",
            lambda: f"{one} {no}IN ({other}, {self.literal(of)})",
            lambda: f"{one} {no}BETWEEN {other} AND {self.literal(of)}",
            lambda: f"{one} IS {no}NULL",
            lambda: f"{self.expression('text', depth - 1)} {no}LIKE '{pattern}'",
        ]
        if depth > 0:
            joint = pick.choice(["AND", "OR", "OR"])
            forms += [
                lambda: f"{self.condition(depth - 1)} {joint} {self.condition(0)}"
            ] * 4
        return f"{no}({pick.choice(forms)()})"

    def filter(self):
        test = self.condition()
        self.steps.append({"filter": test})
        self.query = f"FROM ({self.query}) WHERE {test}"

    def compute(self):
        name, of = self.new_name(), self.random.choice(list(SQL_TYPES))
        value = self.expression(of)
        self.steps.append({"compute": {"name": name, "value": value}})
        cast = f"CAST({value} AS {SQL_TYPES[of]})"
        self.query = f"SELECT *, {cast} AS {name} FROM ({self.query})"
        self.columns[name] = of

    def sort(self):
        ways = ["", " desc"]
        keys = [name + self.random.choice(ways) for name in self.some_columns()]
        self.steps.append({"sort": keys})
        order = ", ".join(f"{key} NULLS LAST" for key in keys)
        place = f"row_number() OVER (ORDER BY {order}, ord)"
        self.query = f"SELECT * REPLACE ({place} AS ord) FROM ({self.query})"

    def distinct(self, keys=None):
        keys = keys or self.some_columns()
        self.steps.append({"distinct": keys})
        place = f"row_number() OVER (PARTITION BY {', '.join(keys)} ORDER BY ord)"
        self.query = f"FROM ({self.query}) QUALIFY {place} = 1"

    def aggregate(self):
        by = self.some_columns()
        columns = {name: self.columns[name] for name in by}
        values, selected = [], list(by)
        for function in ["count", "sum", "min", "max", "first", "last"]:
            types = ["integer", "decimal"] if function == "sum" else list(SQL_TYPES)
            name, of = self.new_name(), self.random.choice(types)
            operand = self.expression(of, self.random.randint(0, 1))
            values.append({"name": name, "value": f"{function}({operand})"})
            columns[name] = "integer" if function == "count" else of
            order = " ORDER BY ord" if function in ("first", "last") else ""
            sql_type = SQL_TYPES[columns[name]]
            selected.append(f"{function}({operand}{order})::{sql_type} AS {name}")
        self.steps.append({"aggregate": {"by": by, "values": values}})
        order = ", ".join(f"{name} NULLS LAST" for name in by)
        self.query = (
            f"SELECT {', '.join(selected)}, row_number() OVER (ORDER BY {order}) AS ord"
            f" FROM ({self.query}) GROUP BY {', '.join(by)}"
        )
        self.columns = columns

    def join(self):
        # One join of heavy keys is as many rows as the test has time for.
        if self.arguments and self.has_heavy_key:
            return self.sort()
        on, source, other = self.some_columns(), self.new_name(), self.new_name()
        columns = {name: self.columns[name] for name in on} | {other: "decimal"}
        mapping = self.table(source, columns, self.random.choice([0, 5, 40]))
        kind = self.random.choice(
            ["inner", "left", "right", "full", "left_only", "right_only"]
        )
        join = {"source": source, "mapping": mapping, "on": on, "kind": kind}
        self.steps.append({"join": join})
        keys = {name: "{0}." + name for name in on}
        if self.random.random() < 0.5:
            join["ignore"] = ["leading_zeros", "case", "blanks"]
            for name in on:
                if self.columns[name] == "text":
                    keys[name] = f"upper(ltrim(replace({keys[name]}, ' ', ''), '0'))"
        equal = [f"{key.format('l')} = {key.format('r')}" for key in keys.values()]
        self.arguments += ["--source", f"{source}={self.folder / source}.csv"]
        selected = [
            f"coalesce(l.{name}, r.{name}) AS {name}" if name in on else f"l.{name}"
            for name in self.columns
        ]
        absent = {
            "left_only": "WHERE r.ord IS NULL",
            "right_only": "WHERE l.ord IS NULL",
        }
        self.query = (
            f"SELECT {', '.join(selected)}, r.{other},"
            " row_number() OVER (ORDER BY l.ord NULLS LAST, r.ord) AS ord"
            f" FROM ({self.query}) l {kind.removesuffix('_only')} JOIN {source} r"
            f" ON {' AND '.join(equal)}"
            f" {absent.get(kind, '')}"
        )
        self.columns[other] = "decimal"

    def amount(self):
        """A new column of decimals."""
        name, value = self.new_name(), self.expression("decimal", 1)
        self.steps.append({"compute": {"name": name, "value": f"{value} + 0.0"}})
        cast = f"CAST({value} AS {SQL_TYPES['decimal']})"
        self.query = f"SELECT *, {cast} AS {name} FROM ({self.query})"
        self.columns[name] = "decimal"
        return name

    def window(self):
        of, name = self.amount(), self.new_name()
        by = self.some_columns()[: self.random.randint(0, 2)]
        part = f"PARTITION BY {', '.join(by)}" if by else ""
        kind = self.random.choice(["running_total", "share", "previous"])
        self.steps.append({kind: {"name": name, "of": of, "by": by}})
        # DuckDB divides floats, so the two are rounded where no tie can be.
        rounded = f"round({name} + 0.000123456789, 3)"
        if kind == "share":
            self.steps.append({"compute": {"name": name, "value": rounded}})
        value = {
            "running_total": f"sum({of}) OVER ({part} ORDER BY ord)",
            "share": rounded.replace(
                name, f"{of} / nullif(sum({of}) OVER ({part}), 0)"
            ),
            "previous": f"lag({of}) OVER ({part} ORDER BY ord)",
        }[kind]
        cast = f"CAST({value} AS {SQL_TYPES['decimal']})"
        self.query = f"SELECT *, {cast} AS {name} FROM ({self.query})"
        self.columns[name] = "decimal"

    def labels(self, choices):
        """A new column with one of three texts."""
        name, first, second = self.new_name(), self.condition(1), self.condition(0)
        value = f"CASE WHEN {first} THEN '{choices[0]}' WHEN {second}"
        value += f" THEN '{choices[1]}' ELSE '{choices[2]}' END"
        self.steps.append({"compute": {"name": name, "value": value}})
        self.query = f"SELECT *, {value} AS {name} FROM ({self.query})"
        return name

    def pivot(self, finds_columns=False):
        by, of, total = self.some_columns(), self.amount(), self.new_name()
        names = [self.new_name() for _ in range(3)]
        across = self.labels(names)
        value = f"{self.random.choice(['sum', 'max'])}({of})"
        pivot = {"by": by, "across": across, "value": value, "total": total}
        if finds_columns:
            found = f"SELECT DISTINCT {across} FROM ({self.query}) ORDER BY 1"
            names = [name for (name,) in self.database.execute(found).fetchall()]
        self.steps.append(
            {"pivot": pivot | ({} if finds_columns else {"columns": names})}
        )
        cells = [f"{value} FILTER ({across} = '{name}') AS {name}" for name in names]
        order = ", ".join(f"{name} NULLS LAST" for name in by)
        self.query = (
            f"SELECT {', '.join(by + cells)}, {value} AS {total},"
            f" row_number() OVER (ORDER BY {order}) AS ord"
            f" FROM ({self.query}) GROUP BY {', '.join(by)}"
        )
        made = dict.fromkeys([*names, total], "decimal")
        self.columns = {name: self.columns[name] for name in by} | made

    def unpivot(self):
        taken = [self.amount(), self.amount()]
        name, value = self.new_name(), self.new_name()
        groups = [{"columns": [column]} for column in taken]
        self.steps.append(
            {"unpivot": {"name": name, "values": [value], "groups": groups}}
        )
        place = f"row_number() OVER (ORDER BY ord, {name} = '{taken[1]}')"
        self.query = (
            f"SELECT * REPLACE ({place} AS ord) FROM (UNPIVOT ({self.query})"
            f" ON {', '.join(taken)} INTO NAME {name} VALUE {value})"
        )
        kept = {key: of for key, of in self.columns.items() if key not in taken}
        self.columns = kept | {name: "text", value: "decimal"}

    def compare(self):
        on, of = self.some_columns(), self.amount()
        period = self.labels(["2026-01", "2025-11", "2025-12"])
        found = f"SELECT DISTINCT {period} FROM ({self.query}) ORDER BY 1"
        periods = [name for (name,) in self.database.execute(found).fetchall()]
        self.columns[period] = "text"
        if len(periods) < 2 or "Change" in on:
            return
        self.distinct([period, *on])
        self.steps.append({"compare": {"period": period, "on": on, "columns": [of]}})
        difference = f"coalesce(r.{of}, 0) - coalesce(l.{of}, 0)"
        made = {"before": f"l.{of}", "after": f"r.{of}", "difference": difference}
        made = {f"{of}_{word}": value for word, value in made.items()}
        # Fanfold finds a name whatever its blanks and underscores.
        keys = [f"coalesce(l.{name}, r.{name})" for name in on]
        left, right = (
            f"FROM ({self.query}) WHERE {period} = '{one}'" for one in periods[-2:]
        )
        self.query = (
            "SELECT CASE WHEN l.ord IS NULL THEN 'new' WHEN r.ord IS NULL THEN 'gone'"
            f" WHEN {difference} = 0 THEN 'same' ELSE 'changed' END AS Change,"
            f" {', '.join(f'{value} AS {name}' for name, value in [*zip(on, keys), *made.items()])},"
            f" row_number() OVER (ORDER BY {', '.join(f'{key} NULLS LAST' for key in keys)}) AS ord"
            f" FROM ({left}) l FULL JOIN ({right}) r"
            f" ON {' AND '.join(f'l.{name} IS NOT DISTINCT FROM r.{name}' for name in on)}"
        )
        keys = {name: self.columns[name] for name in on}
        self.columns = {"Change": "text"} | keys | dict.fromkeys(made, "decimal")

    def convert(self, fanfold, *options, in_results=False):
        path = self.folder / "mapping.json"
        mapping = self.mapping | {"steps": self.steps}
        if in_results:
            one, other = self.cuts
            mapping["steps"] = self.steps[:one]
            mapping["results"] = [
                {"name": "middle", "steps": self.steps[one:other]},
                {"name": "last", "from": "middle", "steps": self.steps[other:]},
            ]
        path.write_text(json.dumps(mapping))
        command = [fanfold, "convert", self.folder / "main.csv", "-m", path]
        command += [*self.arguments, "--formulas", "keep", *options]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout, done.stderr

    def check(self, fanfold):
        written = self.convert(fanfold)
        assert written == self.convert(fanfold, "--memory", "0.002"), "spilling differs"
        results = self.folder / "results"
        self.convert(fanfold, "-o", f"{results}/", in_results=True)
        last = (results / "last.csv").read_text(encoding="utf-8")
        assert last == written[0], "results differ"
        readers = {"text": str, "date": date.fromisoformat}
        names, *rows = csv.reader(io.StringIO(written[0]))
        names = [name.replace(" ", "_") for name in names]
        assert names == list(self.columns)
        types = [readers.get(of, Decimal) for of in self.columns.values()]
        ours = [
            tuple(read(text) if text else None for read, text in zip(types, row))
            for row in rows
        ]
        query = f"SELECT {', '.join(names)} FROM ({self.query}) ORDER BY ord"
        theirs = self.database.execute(query).fetchall()
        assert len(ours) == len(theirs), f"{len(ours)} rows, not {len(theirs)}"
        for our_row, their_row in zip(ours, theirs):
            assert our_row == their_row, f"{our_row} is not {their_row}"
        return len(ours)


def main(fanfold, cases=160):
    rows = 0
    for seed in range(int(cases)):
        with tempfile.TemporaryDirectory() as folder:
            case = Case(seed, Path(folder))
            try:
                rows += case.check(fanfold)
            except (AssertionError, duckdb.Error) as error:
                sys.exit(f"seed {seed}: {error}\n{json.dumps(case.steps)}")
    print(f"{cases} cases, with {rows} rows, agree with DuckDB {duckdb.__version__}")


if __name__ == "__main__":
    main(*sys.argv[1:])
