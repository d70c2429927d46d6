"""The architectures, by their papers' names in lower case."""

from aspectlens.papers.architectures.aarcnn import Aarcnn, AarcnnOneWay, AarcnnPrinted
from aspectlens.papers.architectures.at_cnn import AtCnn
from aspectlens.papers.architectures.atae_lstm import AeLstm, AtaeLstm, AtLstm
from aspectlens.papers.architectures.ian import Ian
from aspectlens.papers.architectures.lgajm import Gam, Lam, Lgajm
from aspectlens.papers.architectures.lstm import Lstm
from aspectlens.papers.architectures.memnet import MemNet
from aspectlens.papers.architectures.pban import Pban
from aspectlens.papers.architectures.ram import Ram
from aspectlens.papers.architectures.rcnn_lstm import RcnnLstm
from aspectlens.papers.architectures.svm import Svm
from aspectlens.papers.architectures.td_lstm import TcLstm, TdLstm
from aspectlens.papers.training.network import Network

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
