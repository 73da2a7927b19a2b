"""A town with two bus lines, small enough to work by hand.

Elm --- Fir --- Gum --- Hub --- Ivy      line 1, with stops 1 km apart
                         |
                        Oak              line 2, from Hub
                         |
                        Yew              and a metro from Ivy M to Zoo M, 8 km further east
"""

KM = 1 / 111.195  # in degrees, at the equator
PLACES = {
    "Elm": (0, 0),
    "Fir": (1, 0),
    "Gum": (2, 0),
    "Hub": (3, 0),
    "Ivy": (4, 0),
    "Oak": (3, -1),
    "Yew": (3, -2),
}
LINES = {"1": ["Elm", "Fir", "Gum", "Hub", "Ivy"], "2": ["Hub", "Oak", "Yew"]}
WEEK = [f"2024-03-0{day}" for day in range(4, 9)]


def position(east, north):
    return f"{0.5 + north * KM:.6f},{10 + east * KM:.6f}"


def town(desk, taps, header="card,time,action,station,line,direction", **inputs):
    stops = ["line,direction,sequence,station,stop_id,lat,lon"]
    for line, names in LINES.items():
        for direction, order in enumerate([names, names[::-1]]):
            for sequence, name in enumerate(order, 1):
                stops.append(
                    f"{line},{direction},{sequence},{name},{name}{direction},{position(*PLACES[name])}"
                )
    files = {"bus_stops": stops, "taps": [header, *taps]} | inputs
    for name, lines in files.items():
        desk.write(f"{name}.csv", "\n".join(lines) + "\n")
    desk.write(
        "job.yaml", "output: results\ninputs:\n" + "".join(f"  {name}: {name}.csv\n" for name in files)
    )


def commute(card, out="07:30", back="17:30", days=WEEK):
    """From Elm to Ivy."""
    return [
        f"{card},{day} {tap}" for day in days for tap in (f"{out},board,Elm,1,0", f"{back},board,Ivy,1,1")
    ]
