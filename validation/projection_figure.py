"""Draw the projection that the README and the manual show."""

from pathlib import Path

import matplotlib.pyplot as plt

import xclimmem as xm

if __name__ == "__main__":
    erf = xm.open_data("erf_ar6").sel(scenario=["ssp126", "ssp245", "ssp585"])
    fit = xm.open_data("hadcrut5").fism.fit(erf)
    figure, ax = plt.subplots(figsize=(8, 4.2), layout="constrained")
    fit.fism.project(erf).fism.plot_projection(fit, ax=ax)
    figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "projection.png", dpi=120)
