"""What users do today: solve at some points, and fit a tree that picks one of those plans.

A learner takes points, and the loss of every plan at each. It gives a policy for each of its settings.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from dtcontrol.dataset.single_output_dataset import SingleOutputDataset
from dtcontrol.decision_tree.decision_tree import DecisionTree
from dtcontrol.decision_tree.determinization.max_freq_determinizer import MaxFreqDeterminizer
from dtcontrol.decision_tree.impurity.entropy import Entropy
from dtcontrol.decision_tree.impurity.multi_label_entropy import MultiLabelEntropy
from dtcontrol.decision_tree.splitting.axis_aligned import AxisAlignedSplittingStrategy
from dtcontrol.decision_tree.splitting.linear_classifier import LinearClassifierSplittingStrategy
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Policy = Callable[[np.ndarray], np.ndarray]  # from readings to the indices of plans
Policies = Iterator[tuple[str, Policy]]
FEW_POINTS = 200  # dtControl takes minutes over its oblique splits and its narrowest choices on more.


def scikit_learn(points: np.ndarray, losses: np.ndarray) -> Policies:
    for depth, leaf in product([1, 2, 3, 4, 6, 9, None], [1, 2, 4, 8, 16, 32]):
        shape = {"max_depth": depth, "min_samples_leaf": leaf, "random_state": 0}
        for criterion in "gini", "entropy":
            tree = DecisionTreeClassifier(criterion=criterion, **shape).fit(points, losses.argmin(1))
            yield f"{criterion}, {depth=}, {leaf=}", tree.predict
            yield f"{criterion}, {depth=}, {leaf=}, least loss in a leaf", least_loss(tree, points, losses)
        tree = DecisionTreeRegressor(**shape).fit(points, losses)
        yield f"regression on the losses, {depth=}, {leaf=}", least_loss(tree, points, losses)


def least_loss(tree: DecisionTreeClassifier | DecisionTreeRegressor, points: np.ndarray, losses: np.ndarray) -> Policy:
    """Each leaf answers with the plan that loses least over its points, which is often not the most frequent one."""
    sums = np.zeros((tree.tree_.node_count, losses.shape[1]))
    np.add.at(sums, tree.apply(points), losses)
    return lambda readings: sums.argmin(1)[tree.apply(readings)]


def dtcontrol(points: np.ndarray, losses: np.ndarray) -> Policies:
    """Its controller permits every plan within a slack of the best, and a leaf takes the least loss among them."""
    upright = [AxisAlignedSplittingStrategy()]
    oblique = [*upright, LinearClassifierSplittingStrategy(LogisticRegression, MaxFreqDeterminizer(), C=1e4)]
    presets = {"mlentropy": (upright, MultiLabelEntropy()), "maxfreq": (upright, Entropy(MaxFreqDeterminizer()))}
    slacks = [0.01, 0.04]
    if len(points) <= FEW_POINTS:
        presets["maxfreqlc"], slacks = (oblique, Entropy(MaxFreqDeterminizer())), [0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.5]
    for (preset, (splits, impurity)), slack in product(presets.items(), slacks):
        tree = DecisionTree(splits, impurity, preset, early_stopping=True)
        tree.fit(controller(points, losses <= losses.min(1, keepdims=True) + slack))
        yield f"{preset}, {slack=}", among_permitted(tree, losses.mean(0))


def controller(points: np.ndarray, is_permitted: np.ndarray) -> SingleOutputDataset:
    """Made by hand, since dtControl's reader of CSV fails on pandas 3. Labels count from 1, and -1 fills a row."""
    dataset, labels = SingleOutputDataset("controller.csv"), np.arange(1, is_permitted.shape[1] + 1)
    permitted = -np.sort(-np.where(is_permitted, labels, -1))
    dataset.x, dataset.y = points, permitted[:, : is_permitted.sum(1).max()]
    dataset.x_metadata["categorical"], dataset.index_to_actual = [], {label: label - 1 for label in labels}
    return dataset


def among_permitted(tree: DecisionTree, mean_losses: np.ndarray) -> Policy:
    def policy(readings: np.ndarray) -> np.ndarray:
        return np.array([min(np.ravel(plans), key=mean_losses.item) for plans in tree.root.predict(readings)])

    return policy
