"""The workbench, through a real server and a real browser."""

import csv
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from fintrace import InputError, Workspace
from fintrace_app.pages.layout import MAX_PARTIES
from fintrace_app.server.address import Address
from workbench_driver import chromium, installed_executable, serving, visiting

EXPOSURE = "Which suppliers of Aurelane Motors within 3 tiers are sanctioned?"
# Whatever is read as markup would ask the test's own server for /probe, or set `window.broken`.
HOSTILE_NAMES = [
    "<img src=/probe onerror=top.broken=1> href",
    "</script><script>top.broken=1</script><!--",
    "![x](/probe) **b** $x$ :red[x] `c` :smile: a -> b",
    "{{ 7*7 }} {source} [l](/probe) www.a.example :material/home:",
]
HOSTILE_QUOTE = " ".join(HOSTILE_NAMES)
MANY = 35


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    rows = [("source", "relation", "target", "text", "url", "source_id")]
    for name in HOSTILE_NAMES:
        rows.append((name, "supplies", "Acme", HOSTILE_QUOTE, "javascript:top.broken=1", ""))
    rows += [(f"Maker {n:02}", "supplies", "Hub", "", "", "") for n in range(MANY)]
    rows += [("Twin", "supplies", buyer, "", "", buyer + "-twin") for buyer in ("North", "South")]
    with (folder / "links.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    with Workspace(folder / "home") as opened:
        opened.import_files(folder / "links.csv", graph="mine")
        yield opened


@pytest.fixture(scope="module")
def server(workspace):
    with serving(workspace.path) as started:
        yield started
        assert "Traceback" not in started.output()


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, server):
    with visiting(browser, server.url) as opened:
        yield opened


def test_an_example_is_answered_with_evidence_and_survives_a_reload(visit):
    page = visit.page
    page.locator(".st-key-graph").get_by_role("combobox").click()
    expect(page.get_by_role("option")).to_have_text(["mine", "sample (invented data)"])
    page.get_by_role("option").last.click()
    page.locator(".st-key-examples").get_by_role("button", name=EXPOSURE).click()

    expect(page.locator(".ft-verdict")).to_have_text("Yes")
    hop = page.locator(".ft-hop", has_text="Qinglanxi Optics supplies Ostrevia Sensors").first
    expect(hop.locator("blockquote")).to_be_hidden()
    hop.locator("summary").click()
    expect(hop.locator("blockquote")).to_be_visible()
    expect(hop).to_contain_text("sample-links.csv, row")
    assert hop.get_by_role("link").get_attribute("href").startswith("https://")

    drawn = visit.drawing().evaluate("({parties, hops})")
    first_lines = {party["label"].split("\n")[0]: party for party in drawn["parties"]}
    assert first_lines["Aurelane Motors"]["subject"]
    assert first_lines["Zarnovik Nickel"]["listed"]
    assert "owns 60%" in [each["label"] for each in drawn["hops"]]
    expect(page.get_by_text("Deploy")).to_have_count(0)

    assert "?run=inv_" in page.url
    page.reload()
    expect(page.locator(".ft-answer")).to_contain_text("Zarnovik Nickel")
    expect(page.get_by_role("textbox", name="Question")).to_have_value(EXPOSURE)

    visit.ask("奥瑞澜汽车三级以内的供应商中哪些受到制裁？")
    expect(page.locator(".ft-verdict")).to_have_text("是")
    expect(page.locator(".ft-finding").first).to_contain_text("置信度")
    page.get_by_test_id("stSidebar").get_by_role("button", name=EXPOSURE).click()
    expect(page.locator(".ft-verdict")).to_have_text("Yes")


def test_progress_gives_way_to_the_result_or_the_failure(browser, server, workspace):
    held, release = threading.Event(), threading.Event()

    def hold(event):
        # A run takes milliseconds, so this one is held where the page can be seen to wait.
        if event.type == "tool_result":
            held.set()
            release.wait(60)

    def fail(event):
        raise InputError("The disk is <b>full</b>.")

    with pytest.raises(InputError):
        workspace.ask("Who supplies North?", on_event=fail)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(workspace.ask, "Who supplies South?", on_event=hold)
        try:
            assert held.wait(30)
            with visiting(browser, f"{server.url}/?run={workspace.runs(1)[0].id}") as visit:
                page = visit.page
                expect(page.locator(".ft-active")).to_have_text("Searching the graph")
                release.set()
                expect(page.locator(".ft-finding")).to_contain_text("Twin supplies South")
                expect(page.locator(".ft-progress")).to_have_count(0)
                page.get_by_role("button", name="Who supplies North?").click()
                expect(page.locator(".ft-problem")).to_contain_text("The disk is <b>full</b>.")
        finally:
            release.set()


def test_a_clarification_takes_one_click_and_keeps_the_options(browser, server, workspace):
    asked = workspace.ask("Who are the customers of Twin?", as_of="2024-05-06")
    with visiting(browser, f"{server.url}/?run={asked.id}") as visit:
        page = visit.page
        expect(page.locator(".st-key-choices button")).to_have_count(2)
        page.locator(".st-key-choices button").first.click()
        expect(page.locator(".ft-verdict")).to_have_text("Yes")
        expect(page.locator(".ft-answer")).to_contain_text("as of 2024-05-06")

        page.get_by_text("Depth and dates (1 set)").click()
        page.get_by_role("textbox", name="As of").fill("soon")
        page.get_by_role("button", name="Ask", exact=True).click()
        expect(page.locator(".ft-problem")).to_contain_text("as-of date")
        expect(page.locator(".ft-answer")).to_have_count(0)
        expect(page.get_by_role("textbox", name="As of")).to_have_value("soon")


def test_hostile_text_stays_text(visit):
    page = visit.page
    visit.ask("Who supplies Acme?")
    for name in HOSTILE_NAMES:
        expect(page.locator(".ft-answer")).to_contain_text(name)
        expect(page.locator(".ft-claim", has_text=f"{name} supplies Acme")).to_be_visible()
    page.locator(".ft-hop summary").first.click()
    expect(page.locator("blockquote").first).to_have_text(HOSTILE_QUOTE)
    expect(page.locator(".ft-text :is(a, img, script)")).to_have_count(0)

    frame = visit.drawing()
    spot = frame.evaluate(
        """() => network.canvasToDOM(
            network.getPosition(parties.find((party) => party.title.includes("href")).id))"""
    )
    frame.locator("canvas").hover(position=spot)
    expect(frame.locator(".vis-tooltip")).to_have_text(HOSTILE_NAMES[0])

    question = f"Who supplies {HOSTILE_QUOTE}?"
    visit.ask(question)
    latest = page.locator(".st-key-recent_current button:visible")
    expect(latest).to_contain_text("smile")
    assert latest.text_content().replace("\u2060", "") == question
    assert page.evaluate("window.broken") is None
    assert not [url for url in visit.requests if "probe" in url]


def test_many_findings_are_paged_and_the_drawing_says_what_it_leaves_out(visit):
    page = visit.page
    visit.ask("Who supplies Hub?")
    expect(page.locator(".ft-finding")).to_have_count(10)
    page.get_by_test_id("stPagination").get_by_text("4", exact=True).click()
    expect(page.locator(".ft-finding")).to_have_count(MANY - 30)
    page.get_by_text("Proof paths").click()
    expect(page.get_by_text(f"{MAX_PARTIES} of {MANY + 1} parties are drawn")).to_be_visible()
    assert visit.drawing().evaluate("nodes.length") == MAX_PARTIES


def test_other_sites_are_refused(server):
    assert server.status("/") == 200
    assert server.status("/", Origin=server.url) == 200
    assert server.status("/", Host="elsewhere.example") == 400
    handshake = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    assert server.status("/_stcore/stream", Origin="http://localhost", **handshake) == 403


def test_a_busy_port_is_a_plain_error(server, tmp_path, monkeypatch):
    monkeypatch.setenv("FINTRACE_HOME", str(tmp_path))
    command = [installed_executable(), "serve", "--port", str(server.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: Port {server.port} is in use.")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "workbench.example", ""])
def test_only_loopback_is_served(host):
    with pytest.raises(InputError, match="no accounts"):
        Address.loopback(host, 3001)


def test_the_other_commands_do_not_load_streamlit():
    code = "import sys, fintrace_app.cli; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=30).returncode == 0
