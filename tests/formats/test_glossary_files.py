import pytest

from simtrans import SimtransError
from simtrans.formats import read_glossary

GLOSSARY = {"Deutscher Bundestag": "German parliament", "Müller, Meier": ""}


@pytest.mark.parametrize(
    "text",
    [
        "Deutscher Bundestag\tGerman parliament\nMüller, Meier\n",
        "\ufeffde;Englisch;\r\nDeutscher Bundestag;German parliament;\r\n;;\r\nMüller, Meier;;",
        'de,en\n"Deutscher\u00a0Bundestag", "German parliament"\n"Mu\u0308ller, Meier",\n',
        "# Namen, Orte, Ämter\nDeutscher Bundestag = German parliament\n\nMüller, Meier\n",
        '{"Deutscher Bundestag": "German parliament",\n "Müller, Meier": ""}',
    ],
)
def test_every_usual_form_gives_the_same(tmp_path, text):
    (tmp_path / "terms").write_bytes(text.encode())
    assert read_glossary(tmp_path / "terms") == GLOSSARY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Rat,council\nBund,union,noun", "line 2 has more than two columns"),
        ("Rat\tcouncil\nRat\tadvice", "line 2 gives 'Rat' a second"),
        ("English;German\ncouncil;Rat", "swap the columns"),
        ('"Rat\nhaus",hall', "line 1 has a misplaced quotation mark"),
        ("Bundestag,Federal Diet\nA=B Test", "line 1 has another separator"),
        ("Deutsche Bank\nMüller, Meier & Co", "line 2 may be one term or two"),
        ("\tcouncil", "no term"),
        ('{"Rat": ["council"]}', "one object"),
        ('{"Rat": ', "not JSON"),
    ],
)
def test_a_fault_names_its_cause(tmp_path, text, cause):
    (tmp_path / "terms").write_text(text)
    with pytest.raises(SimtransError, match=cause):
        read_glossary(tmp_path / "terms")
