// Puts the page together: a chapter for each subject, of the sections that the run has data for.
import { run } from "./data.js";
import { element } from "./elements.js";
import { discardFigures, drawFigures } from "./figure.js";
import { busRoutes } from "./sections/bus.js";
import { commuters } from "./sections/commuters.js";
import { dayTypes } from "./sections/days.js";
import { stationPairs, stationPeriods } from "./sections/demand.js";
import { sectionLoads } from "./sections/loads.js";
import { homeModel } from "./sections/model.js";
import { overview } from "./sections/overview.js";
import { purposes } from "./sections/purposes.js";
import { quality } from "./sections/quality.js";
import { residents } from "./sections/residents.js";
import { routeChoice } from "./sections/routes.js";
import { rules } from "./sections/rules.js";
import { theRun } from "./sections/run.js";
import { chainTypes, ringShapes } from "./sections/shapes.js";
import { stationTypes } from "./sections/stations.js";
import { locale, say, switchLanguage } from "./words.js";

// Each function returns { id, finding, figures }, or nothing. Without a finding, all its groups were too small.
const CHAPTERS = {
  data: [quality],
  rail: [residents, ringShapes, chainTypes, purposes, homeModel],
  metro: [dayTypes, stationPairs, stationPeriods, stationTypes, sectionLoads, routeChoice, rules],
  bus: [commuters, busRoutes],
  run: [theRun],
};

function sectionsOf(makers) {
  return makers.flatMap((make) => {
    try {
      return make() || [];
    } catch (error) {
      console.error(error); // the other sections may be sound
      return [];
    }
  });
}

function sectionElement({ id, finding, figures }) {
  return element(
    "section",
    { id },
    element("p.topic", {}, say(`section.${id}`)),
    element("h3", {}, finding || say("all_hidden", { n: run.minPeople })),
    figures && element("div.figures", {}, figures),
  );
}

function banner(title) {
  const onclick = () => {
    switchLanguage();
    showPage();
  };
  return element(
    "header",
    {},
    element("div", {}, element("p.brand", {}, "fareflow"), element("h1", {}, title)),
    element("button", { id: "language", type: "button", onclick }, say("other_language")),
  );
}

async function showPage() {
  document.body.ariaBusy = "true";
  discardFigures();
  const chapters = Object.entries(CHAPTERS)
    .map(([name, makers]) => ({
      id: `chapter-${name}`,
      title: say(`chapter.${name}`),
      sections: sectionsOf(makers),
    }))
    .filter((chapter) => chapter.sections.length > 0);
  // Bus taps have types of day too, but no stations.
  const metro = chapters.find((chapter) => chapter.id === "chapter-metro");
  if (metro?.sections.every((section) => section.id === "days")) metro.title = say("chapter.days");
  document.documentElement.lang = locale();
  document.title = run.title || say("title");
  document.getElementById("page").replaceChildren(
    banner(document.title),
    element(
      "nav",
      {},
      chapters.map(({ id, title }) => element("a", { href: `#${id}` }, title)),
    ),
    element(
      "main",
      {},
      overview(chapters.slice(0, -1).flatMap((chapter) => chapter.sections)),
      chapters.map(({ id, title, sections }) => [element("h2", { id }, title), sections.map(sectionElement)]),
    ),
    element("footer", {}, say("footer", { n: run.minPeople })),
  );
  await new Promise((resume) => setTimeout(resume, 20)); // the findings are painted first
  await drawFigures();
  document.body.ariaBusy = "false";
  performance.mark("drawn");
}

window.addEventListener("resize", drawFigures);
await showPage();
document.getElementById(location.hash.slice(1))?.scrollIntoView();
