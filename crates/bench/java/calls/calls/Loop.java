package calls;

/** The timed loop. Each call gets a copy of this class, so that it is profiled and compiled alone. */
final class Loop implements Main.Repeater {
    static {
        Main.newestLoop = new Loop();
    }

    @Override
    public void repeat(Call call, Subject[] subjects, int times) throws Throwable {
        int next = 0;
        for (int i = 0; i < times; i++) {
            call.on(subjects[next]);
            if (++next == subjects.length) {
                next = 0;
            }
        }
    }
}
