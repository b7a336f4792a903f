"""The files of a simpleFoam case: steady incompressible RANS with the SST k-omega model."""

import math
from dataclasses import dataclass
from pathlib import Path

from hapagent.solvers.cfd.grid import Points
from hapagent.solvers.cfd.mesh import foam_file, wedge_mesh

EDDY_VISCOSITY_RATIO = 10  # at the inlet
SAVE_EVERY = 50  # iterations; a stopped run resumes from the last save
STOP_FILE = "stop"  # the solver saves and ends when this appears in the case


@dataclass(frozen=True)
class Flow:
    """airspeed [m/s], density [kg/m³], dynamic viscosity [Pa s], turbulence intensity at the inlet [-]"""

    airspeed: float
    density: float
    viscosity: float
    intensity: float


_SCHEMES = """\
ddtSchemes { default steadyState; }
gradSchemes { default Gauss linear; }
divSchemes
{
    default none;
    div(phi,U) bounded Gauss linearUpwind grad(U);
    div(phi,k) bounded Gauss upwind;
    div(phi,omega) bounded Gauss upwind;
    div((nuEff*dev2(T(grad(U))))) Gauss linear;
}
laplacianSchemes { default Gauss linear corrected; }
interpolationSchemes { default linear; }
snGradSchemes { default corrected; }
wallDist { method meshWave; }
"""
# A looser pressure solve leaves errors in the thin cells on the wall, and the first iterations diverge.
_SOLUTION = """\
solvers
{
    Phi { solver GAMG; smoother DICGaussSeidel; tolerance 1e-12; relTol 0.001; maxIter 100; }
    p { solver GAMG; smoother DICGaussSeidel; tolerance 1e-12; relTol 0.01; maxIter 50; }
    "(U|k|omega)" { solver PBiCGStab; preconditioner DILU; tolerance 1e-14; relTol 0.1; maxIter 10; }
}
potentialFlow { nNonOrthogonalCorrectors 3; }
SIMPLE { consistent yes; }
relaxationFactors { equations { U 0.95; "(k|omega)" 0.8; } }
"""


def case_texts(grid: Points, flow: Flow, iterations: int) -> dict[str, str]:
    """The text of each file, by its path in the case."""
    dictionaries = {
        "system/controlDict": _control(flow, iterations),
        "system/fvSchemes": _SCHEMES,
        "system/fvSolution": _SOLUTION,
        "constant/transportProperties": f"transportModel Newtonian;\nnu {flow.viscosity / flow.density};\n",
        "constant/turbulenceProperties": "simulationType RAS;\nRAS { RASModel kOmegaSST; turbulence on; }\n",
    }
    files = {path: foam_file(Path(path).name, body) for path, body in dictionaries.items()}
    files |= {f"0/{name}": text for name, text in _fields(flow).items()}
    files |= {f"constant/polyMesh/{name}": text for name, text in wedge_mesh(grid).items()}
    files["case.foam"] = ""  # what ParaView opens
    return files


def end_entry(iterations: int) -> str:
    """Rounded up to a save, since OpenFOAM does not save on reaching its end."""
    return f"endTime {math.ceil(iterations / SAVE_EVERY) * SAVE_EVERY};"


def _control(flow: Flow, iterations: int) -> str:
    return f"""\
application simpleFoam;
startFrom latestTime;
stopAt endTime;
{end_entry(iterations)}
deltaT 1;
writeControl timeStep;
writeInterval {SAVE_EVERY};
purgeWrite 2;
writePrecision 12;
timePrecision 8;
functions
{{
    forces {{ type forces; libs (forces); patches (hull); rho rhoInf; rhoInf {flow.density}; CofR (0 0 0); }}
    residuals {{ type solverInfo; libs (utilityFunctionObjects); fields (U p k omega); }}
    yPlus {{ type yPlus; libs (fieldFunctionObjects); executeControl writeTime; writeControl writeTime; }}
    stop {{ type abort; libs (utilityFunctionObjects); file "<case>/{STOP_FILE}"; action writeNow; }}
}}
"""


def _fields(flow: Flow) -> dict[str, str]:
    energy = 1.5 * (flow.intensity * flow.airspeed) ** 2
    eddy = EDDY_VISCOSITY_RATIO * flow.viscosity / flow.density
    free = "inletOutlet", "inletOutlet"  # the round inlet lets some flow out, too
    return {
        "U": _field("U", "0 1 -1", f"({flow.airspeed} 0 0)", "fixedValue", "inletOutlet", "noSlip"),
        "p": _field("p", "0 2 -2", "0", "zeroGradient", "fixedValue", "zeroGradient"),
        "k": _field("k", "0 2 -2", f"{energy}", *free, "kqRWallFunction"),
        "omega": _field("omega", "0 0 -1", f"{energy / eddy}", *free, "omegaWallFunction"),
        "nut": _field("nut", "0 2 -1", f"{eddy}", "calculated", "calculated", "nutUSpaldingWallFunction"),
    }


def _field(name: str, dimensions: str, value: str, inlet: str, outlet: str, hull: str) -> str:
    body = f"""\
dimensions [{dimensions} 0 0 0 0];
internalField uniform {value};
boundaryField
{{
    inlet {{ type {inlet}; inletValue $internalField; value $internalField; }}
    outlet {{ type {outlet}; inletValue $internalField; value $internalField; }}
    hull {{ type {hull}; value $internalField; }}
    "(back|front)" {{ type wedge; }}
}}
"""
    return foam_file(name, body, "volVectorField" if name == "U" else "volScalarField")
