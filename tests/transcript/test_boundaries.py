import pytest


@pytest.mark.parametrize(
    "segments",
    [
        ["Wir treffen uns am 3. Juni z. B. bei Dr. Weber.", "Das kostet 5 Mio. Euro."],
        ['Er sagte: "Das geht nicht."', "Dann ging er."],
        ["Der 1. FC Köln gewann u.a. gegen Ulm!", "Wer weiß das?", "Ja."],
        ["Es waren 12.", "Dann kamen mehr."],
        ["Das war 1989.", "Berlin feierte."],
        ["Nach Art. 5 gilt ab Mo. 3. Jan. in der Goethestr. 12 ein Verbot."],
        ["Ich weiß nicht ... vielleicht morgen."],
        ["Karl V. und J. S. Bach waren vom 3.-5. Mai nicht da."],
    ],
)
def test_segments_end_where_sentences_do(shouting, segments):
    pieces = shouting.translate(" ".join(segments), "batch")
    assert [piece.strip() for piece in pieces] == [segment.upper() for segment in segments]
