from simtrans.journal import journaled


def test_a_job_cut_off_in_mid_line_goes_on_from_its_last_whole_result(tmp_path):
    asked = []

    def squares(indices):
        asked.append(list(indices))
        return ((index, index**2) for index in indices)

    journaled(tmp_path, "job", "same", 3, int, squares)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-3])
    assert journaled(tmp_path, "job", "same", 3, int, squares) == [0, 1, 4]
    journaled(tmp_path, "job", "same", 3, int, squares)
    journaled(tmp_path, "job", "other", 3, int, squares)
    assert asked == [[0, 1, 2], [2], [], [0, 1, 2]]
