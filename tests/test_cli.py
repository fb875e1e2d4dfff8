import os
import signal
import subprocess
import time

import pytest

LINKS = """source,relation,target,share,text,url
Brill Castings,supplies,Acme Ltd,,Brill ships housings to Acme.,https://news.example/1
Corvo Metals,supplies,Brill Castings,,,
Dalk Group,owns,Corvo Metals,60,,
Dalk Group,listed_on,SDN,,,
"""
QUESTION = "Which second-tier suppliers of Acme are sanctioned, by what path, on what evidence?"


@pytest.fixture
def links(tmp_path):
    path = tmp_path / "links.csv"
    path.write_text(LINKS)
    return path


def test_import_ask_and_sql(fintrace, links):
    assert "4 of 4 rows imported" in fintrace("import", links, "--graph", "mine").stdout
    assert "already in the graph" in fintrace("import", links, "--graph", "mine").stdout

    shown = fintrace("ask", QUESTION).stdout
    assert shown.startswith("Yes. 1 found: Corvo Metals")
    assert "Dalk Group owns Corvo Metals (60%) [3]" in shown
    assert "[1] links.csv, row 2 · https://news.example/1" in shown
    assert "“Brill ships housings to Acme.”" in shown

    result = fintrace.json("ask", QUESTION)
    assert result["graph"]["name"] == "mine"
    assert [
        (h["source"], h["relation"], h["target"]) for h in result["findings"][0]["paths"][0]
    ] == [
        ("Brill Castings", "supplies", "Acme Ltd"),
        ("Corvo Metals", "supplies", "Brill Castings"),
        ("Dalk Group", "owns", "Corvo Metals"),
        ("Dalk Group", "listed_on", "OFAC SDN"),
    ]
    assert result["exploration_meta"]["stats"]["llm_calls"] == 0

    query = "select verdict, count(*) as runs, 1.5 as half from investigations group by all"
    assert fintrace.json("sql", query) == [{"verdict": "yes", "runs": 2, "half": 1.5}]
    assert "Corvo Metals" in fintrace("sql", "select source from hops").stdout


def test_the_sample_answers_with_no_setup_and_in_the_questions_language(fintrace):
    from fintrace import sample

    result = fintrace.json("ask", sample.examples()[0].chinese)
    assert result["graph"]["name"] == "sample"
    assert result["answer"]["text"].startswith("是。")


def test_bad_input_gets_a_message_and_its_exit_code(fintrace, links, tmp_path):
    fintrace("import", links, "--graph", "mine")
    empty = tmp_path / "empty.csv"
    empty.write_text("source,relation,target\n")
    nobody = tmp_path / "nobody.csv"
    nobody.write_text("source,relation,target\nOther,supplies,unknown\n")
    for arguments, message in [
        (["import", tmp_path / "missing.csv", "--graph", "mine"], "missing.csv"),
        (["import", empty, "--graph", "hollow"], "empty.csv"),
        (["ask", "Who supplies Acme?", "--graph", "hollow"], "no graph named 'hollow'"),
        (["import", links, "--graph", "../outside"], "cannot name a graph"),
        (["import", links, "--graph", "sample"], "invented data only"),
        (["import", links, "--graph", "mine", "--map", "source"], "not ROLE=COLUMN"),
        (["ask", "Who supplies Acme?", "--time-range", "2024-06-01:2023-01-01"], "reversed"),
        (["ask", "Who supplied Acme from 2024 to 2021?"], "earlier date first"),
        (["ask", "Who supplies Acme?", "--as-of", "31/02/2024"], "YYYY-MM-DD"),
        (["ask", "Who supplies Acme?", "--depth", "9"], "from 1 to 8"),
        (["ask", "  "], "question is empty"),
        (["sql", "select * from nowhere"], "The tables are"),
        (["sql", "drop table findings"], "Only a query that reads"),
    ]:
        done = fintrace(*arguments, code=2)
        assert message in done.stderr
        assert done.stdout == ""
    fintrace("import", nobody, "--graph", "hollow")
    assert "is empty" in fintrace("ask", "Who supplies Acme?", code=2).stderr


def test_an_unknown_name_gets_candidates_and_exit_code_3(fintrace, links):
    fintrace("import", links, "--graph", "mine")
    shown = fintrace("ask", "Who supplies Brill Casting?", code=3).stdout
    assert "Nothing in graph “mine” is named “Brill Casting”" in shown
    result = fintrace.json("ask", "Who supplies Brill Casting?", code=3)
    assert result["answer"]["verdict"] == "unknown"
    assert result["exploration_meta"]["completion_reason"] == "needs_input"
    option = result["answer"]["clarification"]["options"][0]
    assert (
        fintrace.json("ask", option["question"])["answer"]["entities"][0]["name"] == "Corvo Metals"
    )


def test_names_cannot_drive_the_terminal(fintrace, tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text("source,relation,target\n[red]Evil\x1b]0;title\x07 Co,supplies,Acme\n")
    fintrace("import", path, "--graph", "mine")
    for shown in (
        fintrace("ask", "Who supplies Acme?"),
        fintrace("sql", "select source from hops"),
    ):
        assert "[red]Evil" in shown.stdout
        assert "\x1b" not in shown.stdout


def test_a_failed_import_adds_none_of_its_files(fintrace, links, tmp_path):
    before = fintrace.json("import", links, "--graph", "mine")["snapshot"]
    good, bad = tmp_path / "good.csv", tmp_path / "bad.csv"
    good.write_text("source,relation,target\nEsk Wire,supplies,Acme Ltd\n")
    bad.write_text("colour,size\nred,9\n")
    fintrace("import", good, bad, "--graph", "mine", code=2)
    result = fintrace.json("ask", "Who supplies Acme?")
    assert result["graph"]["snapshot"] == before
    assert [party["name"] for party in result["answer"]["entities"]] == ["Brill Castings"]


@pytest.mark.parametrize("written", ["records.arrow", "entities.arrow"])
def test_a_killed_import_leaves_the_earlier_snapshot_whole(fintrace, links, tmp_path, written):
    before = fintrace.json("import", links, "--graph", "mine")["snapshot"]
    big = tmp_path / "big.csv"
    rows = (f"Maker {n},supplies,Maker {n + 1}\n" for n in range(60_000))
    big.write_text("source,relation,target\nEsk Wire,supplies,Acme Ltd\n" + "".join(rows))
    command = [fintrace.executable, "import", big, "--graph", "mine"]
    with subprocess.Popen(command, env=fintrace.environment) as importing:
        while not any(
            written in files for _, _, files in os.walk(tmp_path / "home/graphs/mine/scratch")
        ):
            assert importing.poll() is None, "the import ended before it could be killed"
            time.sleep(0.001)
        importing.send_signal(signal.SIGKILL)

    result = fintrace.json("ask", QUESTION)
    assert (result["graph"]["snapshot"], result["answer"]["verdict"]) == (before, "yes")
    fintrace("import", big, "--graph", "mine")
    assert len(fintrace.json("ask", "Who supplies Acme?")["answer"]["entities"]) == 2
