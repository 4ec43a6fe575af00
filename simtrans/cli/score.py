"""simtrans score"""

from argparse import Namespace
from pathlib import Path

from simtrans.cli.eval import add_scoring_options
from simtrans.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("score", help="score and compare any system's instances.log")
    parser.add_argument("logs", nargs="+", type=Path, metavar="LOG", help="a log or its folder")
    add_scoring_options(parser, output_required=False)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from simtrans.evaluation.logs import load_results
    from simtrans.evaluation.output import OutputFolder
    from simtrans.evaluation.scores import Scored, summarise
    from simtrans.evaluation.table import as_text

    results = load_results(arguments.logs, arguments.reference or [])
    output = arguments.output and OutputFolder(
        arguments.output, arguments.overwrite, with_logs=False
    )
    scored = [Scored.of(result, arguments.beta) for result in results]
    scores = summarise(scored)
    if output:
        from simtrans.evaluation.report import make_pages
        from simtrans.evaluation.reward import rewards

        along = {
            each.result.name: [rewards(i) for i in each.result.instances if i.source_length]
            for each in scored
            if "LBLEU" in each.measures
        }
        output.save(scores, make_pages(scored, scores, along))
    print(as_text(scores))
