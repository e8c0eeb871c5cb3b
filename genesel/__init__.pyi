from .api.estimators import C45Classifier as C45Classifier
from .api.estimators import GeneSelector as GeneSelector
from .api.estimators import RegressionSelector as RegressionSelector
from .api.estimators import SurvivalSelector as SurvivalSelector
from .api.models import load_model as load_model
from .api.running import run as run
from .api.selecting import select as select
from .api.validating import validate as validate
from .core.errors import InputError as InputError
from .datasets.load import load_dataset as load_dataset
from .methods.own.registering import register as register
from .methods.rankings.filters import gene_scores as gene_scores
from .methods.searches.own import SearchProblem as SearchProblem

__version__: str
