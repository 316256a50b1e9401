package demo;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/** An agent that changes {@link Branches} as it loads, as JaCoCo would, and then retransforms it. */
public class Rewriter implements ClassFileTransformer {
    public static void premain(String options, Instrumentation instrumentation) throws Exception {
        instrumentation.addTransformer(new Rewriter(), false);
        instrumentation.retransformClasses(Branches.class);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!"demo/Branches".equals(name)) {
            return null;
        }
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        System.out.println(text.contains("Reachtrace") ? "got marks" : "got the original");
        return text.replace("as compiled", "transformed").getBytes(StandardCharsets.ISO_8859_1);
    }
}
