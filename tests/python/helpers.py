import graftboost as gb

# So that a leaf is the mean of its labels.
FIT = {"eta": 1, "lambda": 0, "min_child_weight": 0}


def trained(data, rounds=4, **params):
    return gb.train({"max_depth": 3} | params, data, rounds)


def trees(model):
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    return booster.get_dump(with_stats=True)
