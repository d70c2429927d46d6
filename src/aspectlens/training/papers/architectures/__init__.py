"""The architectures, by their papers' names in lower case."""

from aspectlens.training.papers.architectures.aarcnn import Aarcnn, AarcnnOneWay, AarcnnPrinted
from aspectlens.training.papers.architectures.at_cnn import AtCnn
from aspectlens.training.papers.architectures.atae_lstm import AeLstm, AtaeLstm, AtLstm
from aspectlens.training.papers.architectures.ian import Ian
from aspectlens.training.papers.architectures.lgajm import Gam, Lam, Lgajm
from aspectlens.training.papers.architectures.lstm import Lstm
from aspectlens.training.papers.architectures.memnet import MemNet
from aspectlens.training.papers.architectures.pban import Pban
from aspectlens.training.papers.architectures.ram import Ram
from aspectlens.training.papers.architectures.rcnn_lstm import RcnnLstm
from aspectlens.training.papers.architectures.svm import Svm
from aspectlens.training.papers.architectures.td_lstm import TcLstm, TdLstm
from aspectlens.training.papers.network import Network

ARCHITECTURES: dict[str, type[Network]] = {
    "lgajm": Lgajm,
    "lam": Lam,
    "gam": Gam,
    "aarcnn": Aarcnn,
    "aarcnn-printed": AarcnnPrinted,
    "aarcnn-one-way": AarcnnOneWay,
    "svm": Svm,
    "lstm": Lstm,
    "td-lstm": TdLstm,
    "tc-lstm": TcLstm,
    "ae-lstm": AeLstm,
    "at-lstm": AtLstm,
    "atae-lstm": AtaeLstm,
    "memnet": MemNet,
    "ian": Ian,
    "ram": Ram,
    "pban": Pban,
    "at-cnn": AtCnn,
    "rcnn-lstm": RcnnLstm,
}
