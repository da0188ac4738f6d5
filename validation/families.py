"""CMIP6 models grouped by the lineage of their atmosphere. The labels are model-made.

Cross-validation leaves out one family at a time, and each family has one vote in the learned prior.
The grouping rests on no score.
"""

FAMILIES = {
    "MetUM": ["ACCESS-CM2", "ACCESS-ESM1-5", "HadGEM3-GC31-LL", "HadGEM3-GC31-MM", "UKESM1-0-LL"],
    "ECHAM": [
        "AWI-CM-1-1-MR",
        "CAMS-CSM1-0",
        "ICON-ESM-LR",
        "MPI-ESM-1-2-HAM",
        "MPI-ESM1-2-HR",
        "MPI-ESM1-2-LR",
    ],
    "CAM": [
        "BCC-ESM1",
        "CAS-ESM2-0",
        "CESM2",
        "CESM2-FV2",
        "CESM2-WACCM",
        "CESM2-WACCM-FV2",
        "CIESM",
        "CMCC-ESM2",
        "E3SM-1-0",
        "FIO-ESM-2-0",
        "NorCPM1",
        "NorESM2-LM",
        "NorESM2-MM",
        "SAM0-UNICON",
        "TaiESM1",
    ],
    "IFS": ["EC-Earth3", "EC-Earth3-AerChem", "EC-Earth3-CC", "EC-Earth3-Veg"],
    "INM-AM": ["INM-CM4-8", "INM-CM5-0"],
    "CanAM": ["CanESM5"],
    "LMDZ": ["IPSL-CM5A2-INCA", "IPSL-CM6A-LR"],
    "Manabe": ["MCM-UA-1-0"],
    "MRI-AGCM": ["MRI-ESM2-0"],
    "GFDL-AM": ["GFDL-CM4", "KIOST-ESM"],
    "ModelE": ["GISS-E2-1-G", "GISS-E2-1-H", "GISS-E2-2-G", "GISS-E2-2-H"],
    "GFS": ["IITM-ESM"],
}
FAMILY_OF = {model: family for family, models in FAMILIES.items() for model in models}
