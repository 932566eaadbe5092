"""A small made-up network in Maia's file format."""

import gzip
import hashlib

import numpy as np

from knights.builtin.maia.weights import MAGIC, net_class
from protocols.engines.spec import MAIA, own_folder

WIDTH = 4


def network_file(seed=0, favourite_plane=None):
    """With `favourite_plane`, moves in that plane of the policy outweigh all others."""
    chance = np.random.default_rng(seed)

    def fill(layer, count, least=-0.3, most=0.3):
        layer.least, layer.most = least, most
        layer.steps = chance.integers(0, 65536, count).astype("<u2").tobytes()

    def convolution(message, inputs):
        fill(message.weights, WIDTH * inputs * 9, -0.1, 0.1)
        for layer in (message.means, message.betas):
            fill(layer, WIDTH)
        for layer in (message.variances, message.gammas):
            fill(layer, WIDTH, 0.5, 1.5)

    net = net_class()(magic=MAGIC)
    weights, block = net.weights, net.weights.blocks.add()
    convolution(weights.input, 112)
    for message in (block.first, block.second, weights.before_policy):
        convolution(message, WIDTH)
    gate = block.gate
    for layer, count in ((gate.w1, 2 * WIDTH), (gate.b1, 2), (gate.w2, 4 * WIDTH), (gate.b2, 8)):
        fill(layer, count)
    fill(weights.policy.weights, 80 * WIDTH * 9)
    fill(weights.policy.biases, 80)
    if favourite_plane is not None:
        weights.policy.biases.most = 1000
        steps = (np.arange(80) == favourite_plane) * 65535
        weights.policy.biases.steps = steps.astype("<u2").tobytes()
    return gzip.compress(net.SerializeToString(), mtime=0)


def checksums(files):
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def install(rating=1500, **kind):
    path = own_folder(MAIA) / f"maia-{rating}.pb.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(network_file(**kind))
    return path
