#include "pipeline/transcript/language.h"

#include <set>

#include "support/text.h"

namespace earful {
namespace {

constexpr std::string_view language_names =
    ","
    "afrikaans=af,albanian=sq,amharic=am,arabic=ar,armenian=hy,assamese=as,azerbaijani=az,"
    "bashkir=ba,basque=eu,belarusian=be,bengali=bn,bosnian=bs,breton=br,bulgarian=bg,"
    "burmese=my,cantonese=yue,catalan=ca,chinese=zh,croatian=hr,czech=cs,danish=da,dutch=nl,"
    "english=en,estonian=et,faroese=fo,filipino=fil,finnish=fi,french=fr,galician=gl,"
    "georgian=ka,german=de,greek=el,gujarati=gu,haitian=ht,haitian creole=ht,hausa=ha,"
    "hawaiian=haw,hebrew=he,hindi=hi,hungarian=hu,icelandic=is,indonesian=id,italian=it,"
    "japanese=ja,javanese=jw,kannada=kn,kazakh=kk,khmer=km,korean=ko,lao=lo,latin=la,"
    "latvian=lv,lingala=ln,lithuanian=lt,luxembourgish=lb,macedonian=mk,malagasy=mg,malay=ms,"
    "malayalam=ml,maltese=mt,mandarin=zh,maori=mi,marathi=mr,mongolian=mn,myanmar=my,"
    "nepali=ne,norwegian=no,nynorsk=nn,occitan=oc,pashto=ps,persian=fa,farsi=fa,polish=pl,"
    "portuguese=pt,punjabi=pa,romanian=ro,russian=ru,sanskrit=sa,serbian=sr,shona=sn,"
    "sindhi=sd,sinhala=si,slovak=sk,slovenian=sl,somali=so,spanish=es,sundanese=su,"
    "swahili=sw,swedish=sv,tagalog=tl,tajik=tg,tamil=ta,tatar=tt,telugu=te,thai=th,"
    "tibetan=bo,turkish=tr,turkmen=tk,ukrainian=uk,urdu=ur,uzbek=uz,vietnamese=vi,welsh=cy,"
    "yiddish=yi,yoruba=yo,";

}  // namespace

std::string code_of_language(const std::string& name) {
    const std::size_t place = language_names.find(',' + ascii_lowercase(name) + '=');
    if (place == std::string_view::npos) return name;
    const std::string_view code = language_names.substr(place + name.size() + 2);
    return std::string(code.substr(0, code.find(',')));
}

std::string name_of_language(const std::string& code) {
    const std::size_t end = language_names.find('=' + code + ',');
    if (end == std::string_view::npos) return code;
    const std::size_t start = language_names.rfind(',', end) + 1;
    std::string name(language_names.substr(start, end - start));
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    return name;
}

std::vector<std::string> parse_languages(const std::string& typed) {
    std::set<std::string> codes;
    for (const std::string& part : split(typed, ',')) {
        const std::string code = ascii_lowercase(trim(part));
        if (code.empty() || code == "auto") return {};
        codes.insert(code_of_language(code.substr(0, code.find_first_of("-_", 1))));
    }
    return {codes.begin(), codes.end()};
}

}  // namespace earful
