import pytest

from yiju.retrieval.masking import mask


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("2024年3月，周建国向我行申请贷款，其妻刘芳提供担保。", ["建国", "刘芳"]),
        ("经查，王伟名下有两套房产，李娜与王伟系夫妻。", ["王伟", "李娜"]),
        ("陈静是餐饮店的老板，支行行长孙立审批同意。", ["陈静", "孙立"]),
        ("借款人：褚云舒，担保人：蒲松林、冉静。", ["云舒", "松林", "冉静"]),
        ("借款人阿依古丽·买买提申请贷款。", ["古丽", "买买提"]),
        ("手机138.1234.5678，电话021 62345678，+44 7700 900123。", ["1234", "6234", "7700"]),
    ],
)
def test_names_and_numbers_in_prose(text, hidden):
    assert not [word for word in hidden if word in mask(text)]


@pytest.mark.parametrize("text", ["申请人周转困难，许可证已过期。", "不得向关系人发放信用贷款。"])
def test_ordinary_words_stay(text):
    assert mask(text) == text
