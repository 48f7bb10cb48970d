"""`python -m anova_verify.checker PATH…`: the checker on its own, which needs numpy alone."""

import sys

from anova_verify.checker.verify import check_text, find, read_text
from anova_verify.checker.wording import outcome_words, printable
from anova_verify.model.errors import InputError, Rejected


def main(sources: list[str]) -> int:
    code = 0
    try:
        if not sources:
            raise InputError("usage: python -m anova_verify.checker PATH...")
        for path in find(sources):
            try:
                statement = check_text(read_text(path))
                print(f"verified {printable(path)}: {statement} {outcome_words(statement)}")
            except Rejected as rejection:
                print(f"rejected {printable(path)}: {rejection}")
                code = 1
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
