"""The report in a browser: it opens offline with a silent console, its controls work, and names stay text."""

import csv
import io
import os
import re

import pytest
from browser import CHROMIUM, DRIVER, Page, start_chromium

SECTIONS = {
    "rail": ["quality", "residents", "rings", "chains", "purposes", "model", "run"],
    "metro": ["quality", "days", "od", "periods", "stations", "loads", "routes", "rules", "run"],
}
ODD_NAMES = ["</script>", "=1+1", "<img src=x onerror=console.error(1)>", '<!--"{a|b}', "__proto__", "@x;y"]


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    if not (CHROMIUM and DRIVER):
        missing = "needs chromium and chromedriver on PATH (Debian: chromium, chromium-driver)"
        pytest.fail(missing) if os.environ.get("CI") else pytest.skip(missing)
    with start_chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def open_report(driver, desk, width=1280):
    return Page(driver, desk.folder / "results/report.html", width)


def use_every_control(page):
    """Each list's last choice and back, then each button."""
    page.script("""
        for (const select of document.querySelectorAll("select")) {
          for (const index of new Set([select.length - 1, select.selectedIndex])) {
            select.selectedIndex = index;
            select.dispatchEvent(new Event("change"));
          }
        }
        for (const button of document.querySelectorAll(".more, .zoom button")) button.click();
    """)
    page.settle()


def point_at_everything(page):
    """Returns the tooltips of the first items of every chart, and the texts that the charts draw."""
    texts = page.script("""
        const texts = [];
        for (const node of document.querySelectorAll("[role=img]")) {
          const chart = echarts.getInstanceByDom(node);
          chart.getOption().series.forEach(({ data, silent }, seriesIndex) => {
            for (let dataIndex = 0; !silent && dataIndex < Math.min(data.length, 6); ++dataIndex) {
              chart.dispatchAction({ type: "showTip", seriesIndex, dataIndex });
              texts.push(node.querySelector(".tip")?.textContent ?? "");
            }
          });
          texts.push(...chart.getZr().storage.getDisplayList(true).map((shape) => shape.style.text ?? ""));
        }
        return texts;
    """)
    page.settle()
    return texts


def assert_complete(page):
    texts = [*page.all("main"), *point_at_everything(page)]
    assert not [text for text in texts if re.search(r"undefined|NaN|\bnull\b|\{\w+\}|Infinity", text)]
    assert page.script("return document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("kind", "size"), [("rail", ["3000"]), ("metro", ["4000", "--days", "9"])])
def test_every_section_opens_in_both_languages_and_on_a_phone(driver, desk, kind, size):
    desk.fareflow("generate", kind, ".", "--people", *size)
    desk.run()
    page = open_report(driver, desk)
    assert set(page.all("section:has(figure)", "id")) >= set(SECTIONS[kind])
    assert all(finding.endswith(".") for finding in page.all("h3"))
    assert page.all(".empty") == []
    use_every_control(page)
    assert_complete(page)
    assert not any(page.all("figure .download", "disabled"))

    page = open_report(driver, desk, width=360)
    page.click("#language")
    assert all(finding.endswith("。") for finding in page.all("h3"))
    assert_complete(page)


def test_a_pairs_routes_are_those_of_the_table(driver, desk):
    desk.fareflow("generate", "metro", ".", "--people", "300", "--days", "1")
    desk.run(only="route_shares")
    page = open_report(driver, desk)
    origin = page.all("[name=origin] option")[-1]
    table = desk.fareflow("export", "results", "route_shares", "--where", f"origin={origin}").stdout
    to = {}
    for row in csv.DictReader(io.StringIO(table)):
        to.setdefault(row["destination"], {})[row["path"]] = float(row["share"])
    page.choose("pair_routes", origin=origin)
    by_length = sorted(to, key=lambda destination: sum(path.count("|") for path in to[destination]))
    for destination in (by_length[0], by_length[len(to) // 2], by_length[-1]):
        page.choose("pair_routes", destination=destination)
        routes = {row["path"]: float(row["share"]) for row in page.download("pair_routes")}
        assert routes == pytest.approx(to[destination], abs=0.0051)
        assert len(page.all(".ways li")) == len(routes)
    page.choose("pair_routes", destination=origin)
    assert page.all("#pair_routes .empty") == ["No route joins these two stations."]


def test_a_map_zooms_and_shows_one_citys_flows(driver, desk):
    desk.fareflow("generate", "rail", ".", "--people", "3000")
    desk.run("report.language=zh", only="residence")
    page = open_report(driver, desk)
    assert page.all("h1") == ["出行分析报告"]
    everywhere = page.download("rail_map")
    city = everywhere[0]["city"]
    page.choose("rail_map", city=city)
    assert page.download("rail_map") == [
        row for row in everywhere if city in (row["city"], row["other_city"])
    ]
    page.click("#rail_map .zoom button")
    assert page.chart("rail_map", "return chart.getOption().dataZoom.map((z) => z.end - z.start)") == [50, 50]


def test_a_bus_routes_map_and_timetable_go_together(driver, desk):
    desk.fareflow("generate", "bus", ".", "--people", "3000")
    desk.run("bus_routes.count=4", "report.min_people=2", only="bus_routes")
    page = open_report(driver, desk, width=360)
    assert page.all("section:has(figure)", "id") == ["quality", "commuters", "bus", "run"]
    page.choose("bus_map", route=page.all("#bus_map option")[2])
    calls = [row for row in desk.rows("bus_timetables") if row["route"] == "2"]
    assert calls and [(row["station"], row["time"]) for row in page.download("bus_timetable")] == [
        (row["station"], row["time"][:5]) for row in calls
    ]
    assert calls[0]["time"][:5] in page.all("#bus_timetable td")
    assert_complete(page)
    page.click("#language")
    assert_complete(page)


def test_odd_names_stay_text(driver, desk):
    def cell(text):
        return '"' + text.replace('"', '""') + '"'

    names = [cell(name) for name in ODD_NAMES]
    rides = [
        f"{n}-{i},2019-03-0{day} 08:0{i},{names[i]},{names[i - 2]}\n"
        for i in range(len(names))
        for n in range(20 - i)
        for day in (1, 2, 3, 4)
    ]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rides))
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\n" + "".join(rides))
    desk.write("network.csv", "line,station\n" + "".join(f"{names[2]},{name}\n" for name in names))
    desk.write(
        "job.yaml",
        """
        report: {title: "</title></script><b>"}
        inputs: {tickets: tickets.csv, trips: trips.csv, network: network.csv}
        """,
    )
    desk.run()
    page = open_report(driver, desk)
    use_every_control(page)
    texts = point_at_everything(page)
    assert page.all("h1") == [driver.title] == ["</title></script><b>"]
    assert page.all("img") == [] and len(page.all("script")) == 4
    assert sorted(page.all("#pair_routes [name=origin] option", "textContent")) == sorted(ODD_NAMES)
    for name in ODD_NAMES:
        assert {name, name + "\u200b"} & set(texts) and any(f"{name} → " in text for text in texts), name
    assert page.script("return Object.keys(Object.prototype).length") == 0

    cells = {
        value
        for figure in page.all("figure", "id")
        for row in page.download(figure)
        for value in row.values()
    }
    assert {"'=1+1", "'@x;y", "</script>", '<!--"{a|b}'} <= cells
    assert not [value for value in cells if value.startswith(("=", "@", "+"))]


def test_a_run_of_too_few_people_says_so(driver, desk):
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n1,2019-03-01 08:00,A,B\n")
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\n1,2019-03-01 08:00,A,B\n")
    desk.write("network.csv", "line,station\nRed,A\nRed,B\n")
    desk.write("job.yaml", "inputs: {tickets: tickets.csv, trips: trips.csv, network: network.csv}")
    desk.run()
    page = open_report(driver, desk)
    assert_complete(page)
    for section in ("residents", "rings", "chains", "purposes", "days", "od", "periods", "stations", "loads"):
        assert page.all(f"#{section} h3") == ["Every group here has fewer than 10 people, so none is shown."]
